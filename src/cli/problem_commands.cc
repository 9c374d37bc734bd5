#include "cli/problem_commands.h"

#include <nlohmann/json.hpp>

#include "app/insight/problems.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kFewOfEach = 20;
constexpr std::size_t kQuotedBytes = 200;

void print_row(const Contradiction& pair) {
  write(stdout, formatted("  {}  ", id_of(pair)), Style::dim);
  print(formatted("{}{}{}", matter_of(pair), pair.marked ? ", marked as contradicting" : "",
                  pair.doubtful ? ", in the model's judgment" : ""));
  for (const StatedFact* fact : {&pair.here, &pair.there}) {
    const Span& span = fact->span;
    write(stdout, formatted("    {}  ", fact->value), Style::caution);
    write(stdout, place_text(span.note->path, span.line(), span.page().value_or(0)), Style::accent);
    print(fact->date ? formatted("  {}", *fact->date) : "", Style::dim);
    print(formatted("      {}", clip(collapse_spaces(span.readable()), kQuotedBytes)), Style::dim);
  }
}

void print_row(const DeadLink& link) {
  write(stdout, "  " + link.path, Style::accent);
  print(formatted("  {}{}", link.target, link.count > 1 ? formatted(" ({}×)", link.count) : ""));
}

void print_row(const StaleCitation& one) {
  write(stdout, "  " + one.path, Style::accent);
  print(one.number == 0 ? "  its citations cannot be read"
                        : formatted("  [{}] {}: {}", one.number, name_of(one.state), one.source));
}

void print_row(const std::string& path) { print("  " + path, Style::accent); }

// Returns how many there are.
template <typename Row>
std::size_t print_kind(const Call& call, std::string_view heading, std::string_view kind,
                       const std::vector<Row>& rows) {
  if (rows.empty()) return 0;
  print(formatted("{} ({})", heading, rows.size()), Style::bold);
  const std::size_t shown = call.text.empty() ? std::min(rows.size(), kFewOfEach) : rows.size();
  for (const Row& row : std::span(rows).first(shown)) print_row(row);
  if (shown < rows.size()) {
    print(formatted("  and {} more: ibid problems {}", rows.size() - shown, kind), Style::dim);
  }
  print("");
  return rows.size();
}

void print_problems(const Call& call, const ProblemList& found) {
  const StandingContradictions& pairs = found.contradictions;
  std::size_t count = print_kind(call, "Contradictions", "contradictions", pairs.pairs);
  count += print_kind(call, "Broken links", "broken-links", found.broken_links);
  count += print_kind(call, "Stale citations", "stale-citations", found.stale_citations);
  count += print_kind(call, "Orphans", "orphans", found.orphans);
  count += print_kind(call, "Dismissed", "dismissed", pairs.dismissed);
  if (count == 0) tell("None found.");
  if (!pairs.pairs.empty()) {
    tell("To say what a contradiction is: ibid settle ID newer|older|contradicting|dismiss");
  }
}

}  // namespace

int problems(const Call& call) {
  App app(call.home);
  const auto vault = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  const Monitor monitor = progress_monitor();
  vault->freshen(monitor);
  ProblemList found = problems_of(vault, {.kind = call.text}, monitor);
  if (call.text.empty()) found.contradictions.dismissed.clear();
  if (call.json) {
    const Json kinds = to_json(found, [](const Span& span) { return to_json(span, "quote"); });
    for (const auto& [kind, rows] : kinds.items()) {
      for (const Json& row : rows) {
        Json line = {{"kind", kind}};
        line.update(row);
        print_json(line);
      }
    }
  } else {
    print_problems(call, found);
  }
  if (vault->settings().text(setting::kContradictions) == "off") {
    tell("Contradictions are not looked for; `ibid config set contradictions on` changes that.");
  }
  return 0;
}

int settle(const Call& call) {
  App app(call.home);
  const auto vault = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  const Settled settled =
      settle_contradiction(vault, call.text, "", call.value, progress_monitor());
  if (call.json) {
    print_json({{"change", settled.change}, {"summary", settled.summary}});
  } else {
    print("Done: " + settled.summary);
    tell("To take it back: ibid undo " + settled.change);
  }
  return 0;
}

}  // namespace ibid::cli
