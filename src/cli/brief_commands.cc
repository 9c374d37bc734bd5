#include "cli/brief_commands.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/insight/briefs.h"
#include "app/insight/chips.h"
#include "cli/asker.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

void print_lines(std::span<const BriefLine> lines, const std::string& indent) {
  for (const BriefLine& line : lines) {
    write(stdout, indent + plain_text(line));
    print(line.span ? "  " + place_text(line.span->note->path, line.span->line(),
                                        line.span->page().value_or(0))
                    : "",
          Style::dim);
    print_lines(line.details, indent + "  ");
  }
}

std::shared_ptr<VaultAccess> fresh_vault(App& app, const Call& call) {
  auto vault = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  vault->freshen(progress_monitor());
  return user_access(std::move(vault));
}

int show(const Call& call, const BriefRequest& request, const std::string& command) {
  if (!call.facts_only) {
    if (Asker asker(call);
        asker.choice() && asker.choice()->provider != ModelChoice::Provider::agent) {
      asker.ask_once(command + ' ' + request.words);
      return 0;
    }
  }
  App app(call.home);
  const auto vault = fresh_vault(app, call);
  const Briefing briefing = briefing_of(briefed_vault(*vault), request, call.limit);
  if (call.json) {
    print_json({{"briefings", Json::array({to_json(briefing)})}});
    return 0;
  }
  briefing.sections.empty() ? print(briefing.if_none) : print(briefing.title, Style::bold);
  for (const BriefSection& section : briefing.sections) {
    print('\n' + section.title, Style::accent);
    print_lines(section.lines, "  ");
    if (section.total > section.lines.size()) {
      print(formatted("  and {} more; --facts --limit {} shows them",
                      section.total - section.lines.size(), section.total),
            Style::dim);
    }
  }
  for (const std::string& remark : briefing.remarks) print('\n' + remark, Style::dim);
  return 0;
}

}  // namespace

int brief(const Call& call) { return show(call, {BriefRequest::Kind::day, call.text}, "/brief"); }

int changes(const Call& call) {
  return show(call, {BriefRequest::Kind::changes, call.text}, "/changes");
}

int chips(const Call& call) {
  App app(call.home);
  const auto vault = fresh_vault(app, call);
  std::error_code absent;
  const Path inside = canonical(Path(call.text), absent).lexically_relative(vault->writable().root);
  const bool is_from_here = is_regular_file(Path(call.text), absent) && *inside.begin() != "..";
  const auto note = Draft(*vault).note(is_from_here ? inside.native() : call.text);
  const std::vector<Chip> all = chips_of(*vault, note, progress_monitor());
  if (call.json) {
    print_json(chips_json(*note, all));
    return 0;
  }
  for (const Chip& chip : all) {
    print(chip.kind == Chip::Kind::related ? "Most related: " + chip.label : chip.label,
          Style::bold);
    print_lines(chip.lines, "  ");
  }
  if (all.empty()) tell(formatted("Nothing stands out about {}.", note->path));
  return 0;
}

}  // namespace ibid::cli
