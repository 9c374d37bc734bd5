#include "insight/briefs/chips.h"

#include <array>
#include <map>
#include <ranges>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/extract.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "insight/briefs/action_items.h"
#include "insight/briefs/edits.h"
#include "insight/briefs/happenings.h"
#include "insight/problems/standing.h"
#include "vault/history.h"

namespace ibid {
namespace {

constexpr std::size_t kMostLines = 20;
constexpr std::size_t kMostFolders = 3;
constexpr float kShareOfBestFolder = 0.2F;

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::optional<Chip> folders_chip(const BriefedVault& vault, const ChipGrounds& grounds) {
  if (!is_captured(grounds.note->path, grounds.inbox)) return std::nullopt;
  struct Home {
    float score = 0;
    std::vector<std::string> titles;
  };
  const auto snapshot = vault.index.snapshot();
  std::map<std::string, Home> homes;
  for (const RelatedNote& note : grounds.related) {
    const std::string folder(folder_of(note.path));
    if (folder.empty() || is_captured(note.path, grounds.inbox) ||
        std::ranges::contains(grounds.not_homes, folder) ||
        snapshot->conventions().day_of(note.path)) {
      continue;
    }
    // Or a large folder would win by its many faint likenesses.
    Home& home = homes[folder];
    home.titles.push_back(short_text(note.title));
    home.score += note.score / static_cast<float>(home.titles.size());
  }
  if (homes.empty()) return std::nullopt;
  std::vector<std::pair<std::string, Home>> best(homes.begin(), homes.end());
  std::ranges::stable_sort(best, std::greater(), [](const auto& one) { return one.second.score; });
  Chip chip{Chip::Kind::folders, "File this note"};
  for (auto& [folder, home] : best | std::views::take(kMostFolders)) {
    if (home.score < kShareOfBestFolder * best.front().second.score) break;
    home.titles.resize(std::min<std::size_t>(home.titles.size(), 2));
    chip.lines.push_back({folder, "with " + join(home.titles, " and ")});
  }
  return chip;
}

std::optional<Chip> changed_chip(const BriefedVault& vault, const std::shared_ptr<const Note>& note,
                                 Versions& history, const Visit& visit) {
  if (visit.hash.empty() || visit.hash == note->hash) return std::nullopt;
  Chip chip{.kind = Chip::Kind::changed, .label = "Changed since last opened", .key = note->hash};
  const Conventions conventions = vault.index.snapshot()->conventions();
  const std::string opened = "You last opened it on " + moment_text(visit.at);
  std::optional<Version> oldest;
  std::vector<std::string> authors;
  bool is_whole = false;
  std::int64_t hidden = 0;
  for (const Arrival& move : history.arrivals_since(visit.at)) {
    if (move.path == note->path && vault.hides_text_before(move)) hidden = move.after_version;
  }
  for (const Version& version : history.of(note->path)) {
    if (is_whole || version.until < visit.at || vault.hides_text_before(version)) break;
    if (version.id <= hidden) break;
    oldest = version;
    authors.push_back(version.by);
    is_whole = version.hash == visit.hash;
  }
  // The user's own doing in ibid is no news. Of typing, not every state is kept.
  const bool is_recorded =
      visit.at >= history.reach() && vault.kept_days > 0 && !is_extracted(note->path);
  const bool is_own = std::ranges::all_of(authors, [](auto& by) { return by == kUser; });
  if (is_own && (is_whole || is_recorded)) return std::nullopt;
  const auto before = oldest ? read_version(history, *oldest, conventions) : std::nullopt;
  if (!before) {
    chip.lines.push_back({.text = opened + ". Its text of that time is not kept."});
    return chip;
  }
  EditSummary edit = summarise_edit(vault.root, *before, note->document, note, kMostLines);
  if (edit.counts.empty()) return std::nullopt;
  chip.lines.push_back(
      {.text = formatted("{}. Since then: {}, {}.{}", opened, edit.counts, authors_text(authors),
                         is_whole || is_recorded ? "" : " Earlier changes are no longer kept."),
       .details = std::move(edit.lines)});
  chip.before = before->text;
  return chip;
}

std::optional<Chip> due_chip(const BriefedVault& vault, const std::shared_ptr<const Note>& note) {
  const Date day = today();
  Chip chip{Chip::Kind::due};
  std::size_t late = 0;
  std::size_t all = 0;
  for (const Task& task : note->document.tasks) {
    const Date due = due_day(task).value_or(DateRange::kLatest);
    if (standing_of(task) != kOpenTask || due > day) continue;
    late += due < day ? 1 : 0;
    chip.key += date_text(due) + task.text;
    if (++all > kMostLines) continue;
    chip.lines.push_back({.text = words_of(task),
                          .aside = due == day ? "today" : "due " + range_text({due, due}),
                          .span = span_at(vault.root, note, task.range)});
  }
  if (all == 0) return std::nullopt;
  chip.label = late == 0     ? count_of(all, "task") + " due today"
               : late == all ? count_of(all, "task") + " overdue"
                             : formatted("{} overdue, {} due today", late, all - late);
  return chip;
}

std::optional<Chip> disagrees_chip(std::span<const Contradiction> pairs) {
  if (pairs.empty()) return std::nullopt;
  Chip chip{Chip::Kind::disagrees,
            short_text(pairs.front().there.span.note->document.title) + " disagrees"};
  for (const Contradiction& pair : pairs | std::views::take(kMostLines)) {
    chip.key += pair.key;
    chip.lines.push_back({.lead = short_text(matter_of(pair)),
                          .text = formatted("{} here, {} in {}", pair.here.value, pair.there.value,
                                            short_text(pair.there.span.note->document.title)),
                          .span = pair.there.span});
  }
  return chip;
}

std::optional<Chip> tasks_chip(const BriefedVault& vault, const std::shared_ptr<const Note>& note) {
  Chip chip{Chip::Kind::tasks, "Turn into tasks"};
  for (const ActionItem& item : action_items(note->document)) {
    chip.key += item.words;
    chip.lines.push_back({.text = item.words, .span = span_at(vault.root, note, item.range)});
  }
  return chip.lines.empty() ? std::nullopt : std::optional(std::move(chip));
}

std::optional<Chip> related_chip(const ChipGrounds& grounds) {
  for (const RelatedNote& note : grounds.related) {
    if (std::ranges::contains(grounds.contradictions, note.path, [](const Contradiction& pair) {
          return pair.there.span.note->path;
        })) {
      continue;
    }
    return Chip{.kind = Chip::Kind::related,
                .label = short_text(note.title),
                .lines = {{.lead = note.path, .text = note.why}},
                .path = note.path};
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Chip::Kind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"folders",   "changed", "due",
                                                      "disagrees", "tasks",   "related"};
  return kNames.at(std::to_underlying(kind));
}

bool is_captured(std::string_view path, std::string_view inbox) {
  const std::string_view folder = folder_of(path);
  if (folder.empty() || without_extension(path) == without_extension(inbox)) return false;
  const Tokens in(file_name(folder));
  const int name = in.number(0) >= 0 ? 1 : 0;
  // Deep in a vault, a folder called "capture" is a subject.
  return std::ranges::count(folder, '/') < 2 && in.size() == name + 1 &&
         in.is(name, "inbox capture captures captured clippings unsorted unfiled fleeting");
}

std::vector<Chip> chips_for(const BriefedVault& vault, const ChipGrounds& grounds) {
  const auto& note = grounds.note;
  Versions history = vault.history();
  const Visit visit = history.last_visit(note->path);
  std::vector<Chip> chips;
  for (std::optional<Chip> chip :
       {folders_chip(vault, grounds), changed_chip(vault, note, history, visit),
        due_chip(vault, note), disagrees_chip(grounds.contradictions), tasks_chip(vault, note),
        related_chip(grounds)}) {
    if (!chip) continue;
    chip->key = formatted("{}-{:x}", name_of(chip->kind), hash64(chip->key));
    if (!std::ranges::contains(visit.dismissed, chip->key)) chips.push_back(*std::move(chip));
  }
  return chips;
}

}  // namespace ibid
