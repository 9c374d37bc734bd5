#include "tools/insight/brief_tools.h"

#include "base/error.h"
#include "base/text.h"
#include "insight/problems/standing.h"
#include "store/preferences.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"

namespace ibid {
namespace {

constexpr std::size_t kMostLines = 200;
constexpr std::size_t kMostOfASection = 50;
constexpr std::size_t kRelatedForFolders = 20;
constexpr std::size_t kRelatedForChip = 3;

Outcome listed(const Briefing& briefing, ToolContext& context, const Arguments& arguments) {
  ResultPage page(context, arguments, kMostLines);
  for (const BriefSection& section : briefing.sections) {
    page.add(formatted("{} ({}):", section.title, section.total));
    for (const std::string& line : placed_lines(section.lines)) page.add(line);
    if (section.total > section.lines.size()) {
      page.add(formatted("- and {} more", section.total - section.lines.size()));
    }
  }
  const std::string remarks = join(briefing.remarks, " ");
  return std::move(page).finish("Brief: " + briefing.title,
                                trim(formatted("{}. {}", briefing.title, remarks)),
                                trim(formatted("{} {}", briefing.if_none, remarks)));
}

BriefedVault vault_in_reach(ToolContext& context, const Arguments& arguments) {
  return briefed_vault(context.vault,
                       arguments.has("folder") ? reach_of(context, arguments).folder : "");
}

Outcome day_briefing(ToolContext& context, const Arguments& arguments) {
  const Date day = day_named(arguments.text("day"));
  return listed(brief_day(vault_in_reach(context, arguments), day, kMostOfASection), context,
                arguments);
}

Outcome recent_changes(ToolContext& context, const Arguments& arguments) {
  const DateRange period = period_named(arguments.text("period"));
  return listed(brief_changes(vault_in_reach(context, arguments), period, kMostOfASection), context,
                arguments);
}

Outcome note_chips(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  ResultPage page(context, arguments, kMostLines);
  for (const Chip& chip : chips_of(context.vault, note, Monitor{.stop = context.stop})) {
    page.add(
        formatted("{}{}:", chip.kind == Chip::Kind::related ? "Most related is " : "", chip.label));
    for (const std::string& line : placed_lines(chip.lines)) page.add(line);
  }
  return std::move(page).finish("Look over " + note->path, formatted("About {}:", note->path),
                                formatted("Nothing stands out about {}.", note->path));
}

}  // namespace

BriefedVault briefed_vault(VaultAccess& vault, std::string folder) {
  if (!folder.empty()) folder += '/';
  return {vault.index(),
          vault.writable().root,
          vault.writable().data,
          vault.settings().number(setting::kKeepVersions),
          [&vault](std::string_view path) { return vault.is_closed(path); },
          vault.serves_model() ? BriefedVault::Reader::tool : BriefedVault::Reader::user,
          [folder](std::string_view path) { return path.starts_with(folder); }};
}

std::vector<Chip> chips_of(VaultAccess& vault, std::shared_ptr<const Note> note,
                           const std::optional<Monitor>& monitor) {
  const BriefedVault briefed = briefed_vault(vault);
  const Settings settings = vault.settings();
  const std::string path = note->path;
  ChipGrounds grounds{
      .note = std::move(note),
      .inbox = settings.text(setting::kInbox),
      .not_homes = {settings.text(setting::kAnswersFolder), settings.text(setting::kDailyFolder)}};
  if (const auto snapshot = vault.index().snapshot(); snapshot->find(path)) {
    const auto is_closed = [&](std::string_view other) { return !briefed.admits(other); };
    const auto vectors = vault.note_vectors();
    const std::size_t limit =
        is_captured(path, grounds.inbox) ? kRelatedForFolders : kRelatedForChip;
    if (briefed.admits(path)) {
      grounds.related =
          related_notes(*snapshot, *vault.names(), path, {limit, is_closed, vectors.get()});
    }
    grounds.contradictions = standing_contradictions(vault.index(), vault.writable(), settings,
                                                     {.vault = briefed.root,
                                                      .paths = {path},
                                                      .wait = monitor.has_value(),
                                                      .is_closed = is_closed},
                                                     monitor.value_or(Monitor()))
                                 .pairs;
  }
  return chips_for(briefed, grounds);
}

std::vector<std::string> placed_lines(std::span<const BriefLine> lines) {
  std::vector<std::string> all;
  for (const BriefLine& line : lines) {
    all.push_back("- " + plain_text(line));
    if (line.span) all.back() += formatted(" {}:{}", line.span->note->path, line.span->line());
    for (const std::string& detail : placed_lines(line.details)) all.push_back("  " + detail);
  }
  return all;
}

std::vector<Tool> brief_tools() {
  return {{.name = "day_briefing",
           .description = "A day's appointments, one-to-ones, due and overdue tasks, and people.",
           .parameters = {{"day", "today if absent"}, kFolder, kSkip},
           .run = day_briefing},
          {.name = "recent_changes",
           .description = "Which notes were created, edited, renamed or deleted, and how.",
           .parameters = {{"period", "such as yesterday; 7 days if absent"}, kFolder, kSkip},
           .run = recent_changes},
          {.name = "note_chips",
           .description = "What stands out about a note: due tasks, changes, where to file it.",
           .parameters = {{"path", "", true}, kSkip},
           .run = note_chips}};
}

}  // namespace ibid
