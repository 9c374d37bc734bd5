#include "tools/insight/query_tool.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "tools/insight/problems.h"
#include "tools/reading/page.h"

namespace ibid {
namespace {

constexpr std::size_t kMostRows = 100;

std::vector<QueriedProblem> problems_of(VaultAccess& vault, std::string_view kind,
                                        const std::stop_token& stop) {
  if (kind == "contradiction" && vault.settings().text(setting::kContradictions) == "off") {
    fail(Fault::unavailable, "Contradictions are switched off.");
  }
  ProblemSearch search{.kind = std::string(kind) + 's'};
  std::ranges::replace(search.kind, '_', '-');
  ProblemList found = find_problems(vault, search, {.stop = stop});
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

struct KeptContradictions {
  std::vector<QueriedProblem> pairs;
};

// Comparing takes far longer than a query may, so it is done once for each state of the vault.
std::vector<QueriedProblem> kept_problems(VaultAccess& vault, std::string_view kind,
                                          const std::stop_token& stop) {
  const auto find = [&] { return problems_of(vault, kind, stop); };
  if (kind != "contradiction" || vault.serves_model()) return find();
  const Settings settings = vault.settings();
  const bool has_model = settings.text(setting::kContradictionModel) == "on";
  const std::uint64_t stamp = hash64(formatted(
      "{} {} {} {} {}", vault.index().edition(), settings.text(setting::kContradictions), has_model,
      has_model ? tally_of_pairs(vault.index()).read : 0, read_arrangement(vault.writable())));
  return vault.cache()
      .get<KeptContradictions>(stamp, [&] { return KeptContradictions{find()}; })
      ->pairs;
}

Outcome query_vault(ToolContext& context, const Arguments& arguments) {
  const QueriedVault vault = queried(context.vault, context.stop);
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

QueriedVault queried(VaultAccess& vault, const std::stop_token& stop) {
  return {.root = vault.writable().root,
          .index = vault.index(),
          .cache = vault.cache(),
          .names = [&vault] { return vault.names(); },
          .is_closed = [&vault](std::string_view path) { return vault.is_closed(path); },
          .problems = [&vault,
                       stop](std::string_view kind) { return kept_problems(vault, kind, stop); },
          .stop = stop,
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
