#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "index/index.h"
#include "insight/cache.h"
#include "insight/queries/language.h"
#include "retrieval/names.h"
#include "retrieval/span.h"

// Exact answers from the index as it is, with no model. Safe on many threads.
namespace ibid {

struct QueriedProblem {
  std::string path;
  std::string detail;  // Of a broken link, its target.
  std::string other;   // The path of the note that disagrees.
  std::optional<Range> range;
};

struct QueriedVault {
  std::string root;  // For the spans.
  Index& index;
  InsightCache& cache;
  std::function<std::shared_ptr<const NoteNames>()> names;  // Called only if links are asked about.
  // Nothing of such a note is listed, counted or named in an error. The memory note always is one.
  std::function<bool(std::string_view path)> is_closed;
  // Of one kind: contradiction, broken_link, stale_citation or orphan. Throws Fault::unavailable if
  // that is switched off.
  std::function<std::vector<QueriedProblem>(std::string_view kind)> problems;
  Date day = today();
  std::stop_token stop;
  // For rows that may reach a model, where a password would stand apart from its property's name.
  bool masks_properties = false;
};

struct QueryRow {
  using Cell = std::vector<std::string>;  // A field may have several values, or none.

  std::vector<Cell> cells;  // One for each column.
  std::string group;        // Under which it is listed.
  // A total has no place, but the query that lists what it counts.
  std::string members;
  std::uint32_t note = 0;                       // Of a total: one of those that it counts.
  std::function<Range(const Document&)> place;  // Null for a total.
  std::optional<Task::State> task;
};

struct QueryColumn {
  // The values of a `number` are nothing else, and those of a `file` are paths in the vault.
  enum class Kind : std::uint8_t { text, number, date, file };

  std::string name;
  Kind kind = Kind::text;
};

struct QueryResult {
  VaultQuery query;
  std::string root;
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<QueryColumn> columns;
  std::vector<QueryRow> rows;
  std::size_t matches = 0;           // What passed the filter, whatever the limit.
  std::size_t total = 0;             // Rows of all pages.
  std::vector<std::string> remarks;  // Such as what a sum left out.
  std::vector<std::uint32_t> notes;  // All that the matches draw on, each once.

  // Reads the note, unless it is that of the row before.
  Span span_of(const QueryRow& row) const;
  // "3 tasks".
  std::string counted() const;

  mutable std::shared_ptr<const Note> last_read;
};

struct QueryPage {
  std::size_t skip = 0;
  std::size_t most = SIZE_MAX;
};

// Throws QueryError.
QueryResult run_query(const QueriedVault& vault, std::string_view text, QueryPage page = {});

// The query that an English question asks for. Nothing unless each of its words is accounted for.
// `folder` is the one that the conversation keeps to, if any.
std::optional<std::string> query_in_words(const QueriedVault& vault, std::string_view question,
                                          std::string_view folder = {});
// A question's query, or else the text as it is.
std::string query_from(const QueriedVault& vault, std::string_view text);

// A row's cells on one line, after its group: "Call Ann · due 2026-03-04".
std::string line_of(const QueryResult& result, const QueryRow& row, bool with_note = true);
Json to_json(const QueryResult& result, const std::function<Json(const Span&)>& span_json);
// No cell is one that a spreadsheet would take for a formula.
std::string csv_of(const QueryResult& result);

}  // namespace ibid
