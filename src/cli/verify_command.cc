#include <nlohmann/json.hpp>

#include "app/keeping/checks.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "grounding/saved/word_diff.h"

namespace ibid::cli {
namespace {

// A note is named from the current folder, as the shell completes it, or else from the vault.
std::string path_in_vault(const Path& root, const std::string& name) {
  for (const Path& named : {Path(name), root / name}) {
    std::error_code absent;
    const Path inside = std::filesystem::canonical(named, absent).lexically_relative(root);
    if (absent || *inside.begin() == "..") continue;
    if (is_directory(root / inside))
      fail(Fault::usage, "{} is a folder; name notes, or none for all", name);
    return inside;
  }
  fail(Fault::not_found, "there is no note {} in the vault {}", name, root.native());
}

Style style_of(CheckState state) {
  if (!needs_attention(state)) return Style::good;
  return state == CheckState::missing ? Style::bad : Style::caution;
}

void print_diff(std::string_view before, std::string_view after) {
  write(stdout, "      ");
  for (auto& [op, text] : word_diff(before, after)) {
    std::ranges::replace(text, '\n', ' ');
    if (op == DiffPiece::Op::same) write(stdout, text);
    if (op == DiffPiece::Op::removed) write(stdout, formatted("[-{}-]", text), Style::bad);
    if (op == DiffPiece::Op::added) write(stdout, formatted("{{+{}+}}", text), Style::good);
  }
  print("");
}

void print_check(const AnswerCheck& check) {
  write(stdout, formatted("{:<11}", name_of(check.state())), style_of(check.state()));
  print(check.path, Style::bold);
  if (!check.problem.empty()) print("  " + check.problem);
  for (std::size_t i = 0; i < check.verdicts.size(); ++i) {
    const Citation& citation = check.answer.citations[i];
    const Verdict& verdict = check.verdicts[i];
    if (verdict.state == CheckState::intact) continue;
    const std::string was = place_text(citation.source.path, citation.line, citation.page);
    const std::string now = verdict.now ? place_text(verdict.now->note->path, verdict.now->line(),
                                                     verdict.now->page().value_or(0))
                                        : was;
    print(formatted("  [{}] {}: {}{}{}", citation.number, name_of(verdict.state), was,
                    now == was ? "" : " is now " + now,
                    verdict.reason.empty() ? "" : " (" + verdict.reason + ")"));
    if (verdict.state == CheckState::changed) print_diff(citation.passage, verdict.now->source());
  }
}

}  // namespace

int verify(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  std::vector<std::string> paths;
  paths.reserve(call.notes.size());
  for (const std::string& name : call.notes) paths.push_back(path_in_vault(vault.root(), name));
  const std::vector<AnswerCheck> checks = check_answers(app, vault, paths, progress_monitor());
  for (const AnswerCheck& check : checks) {
    if (call.json) {
      print_json(to_json(check, [](const Span& span) { return to_json(span, "quote"); }));
    } else {
      print_check(check);
    }
  }
  const auto troubled = std::ranges::count_if(checks, needs_attention, &AnswerCheck::state);
  if (!call.json) {
    tell(checks.empty() ? "This vault has no saved answers."
                        : formatted("{} checked; {} to review.",
                                    count_of(checks.size(), "saved answer"), troubled));
  }
  return troubled == 0 ? 0 : 1;
}

}  // namespace ibid::cli
