#include "tools/insight/query_tool.h"

#include <algorithm>

#include "base/text.h"
#include "tools/insight/problems.h"
#include "tools/reading/page.h"

namespace ibid {
namespace {

constexpr std::size_t kMostRows = 100;

std::vector<QueriedProblem> problems_of(VaultAccess& vault, std::string_view kind,
                                        const Monitor& monitor) {
  if (kind == "contradiction" && vault.settings().text(setting::kContradictions) == "off") {
    fail(Fault::unavailable, "Contradictions are switched off.");
  }
  ProblemSearch search{.kind = std::string(kind) + 's'};
  std::ranges::replace(search.kind, '_', '-');
  ProblemList found = find_problems(vault, search, monitor);
  std::vector<QueriedProblem> all;
  all.reserve(found.contradictions.pairs.size());
  for (const Contradiction& pair : found.contradictions.pairs) {
    all.push_back({pair.here.span.note->path,
                   formatted("{}: {} here, {} in {}", matter_of(pair), pair.here.value,
                             pair.there.value, pair.there.span.note->document.title),
                   pair.there.span.note->path, pair.here.span.range});
  }
  for (DeadLink& link : found.broken_links) {
    all.push_back({std::move(link.path), std::move(link.target)});
  }
  for (const StaleCitation& one : found.stale_citations) {
    all.push_back({one.path, formatted("Citation {} is {}", one.number, name_of(one.state))});
  }
  for (std::string& path : found.orphans) all.push_back({std::move(path)});
  return all;
}

Outcome query_vault(ToolContext& context, const Arguments& arguments) {
  const QueriedVault vault = queried(context.vault, {.stop = context.stop});
  const std::size_t skip = std::max<std::int64_t>(arguments.number("skip", 0), 0);
  const QueryResult result =
      run_query(vault, query_from(vault, arguments.text("query")), {skip, kMostRows + 1});
  const VaultQuery& query = result.query;
  ResultPage page(context, arguments, kMostRows);
  for (std::size_t row = 0; row < std::min(skip, result.total); ++row) page.passes_over();
  // A task's own line says it all, and can be cited.
  const bool as_written = query.source.text == "tasks" && query.shown.empty() && !query.group;
  for (const QueryRow& row : result.rows) {
    if (page.is_full()) break;
    if (!row.place) {
      page.add(line_of(result, row));
    } else if (const Span span = result.span_of(row); as_written) {
      page.add(span);
    } else {
      page.add(
          formatted("{} line {}: {}", span.note->path, span.line(), line_of(result, row, false)));
    }
  }
  const std::string heading = formatted("Matching: {}. Today is {}. {}", result.counted(),
                                        date_text(vault.day), join(result.remarks, " "));
  return std::move(page).finish("Query: " + collapse_spaces(query.text), trim(heading),
                                trim(heading));
}

}  // namespace

QueriedVault queried(VaultAccess& vault, const Monitor& monitor) {
  return {.root = vault.writable().root,
          .index = vault.index(),
          .cache = vault.cache(),
          .names = [&vault] { return vault.names(); },
          .is_closed = [&vault](std::string_view path) { return vault.is_closed(path); },
          .problems = [&vault, monitor](
                          std::string_view kind) { return problems_of(vault, kind, monitor); },
          .stop = monitor.stop,
          .masks_properties = vault.serves_model()};
}

Tool query_vault_tool() {
  return {
      .name = "query_vault",
      .description =
          "Filter, count and sum notes, tasks, properties, links, rows (of tables) or problems.",
      .parameters = {{"query",
                      "Such as: tasks where open and @ann and due < today sort by due limit 5; "
                      "notes in Work group by status count; rows sum Cost",
                      true},
                     kSkip},
      .run = query_vault};
}

}  // namespace ibid
