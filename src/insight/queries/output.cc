#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/credentials.h"
#include "base/text.h"
#include "document/scanning.h"
#include "insight/queries/queries.h"

namespace ibid {
namespace {

std::string csv_cell(std::string text, bool is_number) {
  const std::string_view start = trim(text);
  const auto is_numeric = [](char c) { return is_digit(c) || c == '.' || c == ','; };
  const bool is_negative =
      start.size() > 1 && start[0] == '-' && std::ranges::all_of(start.substr(1), is_numeric);
  if (!is_number && !is_negative && !start.empty() && std::string_view("=+-@").contains(start[0])) {
    text.insert(0, 1, '\'');
  }
  // Some spreadsheets part cells at a semicolon or a tab.
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

bool lists_groups(const QueryResult& result) {
  return result.query.group && !result.query.gives_totals();
}

}  // namespace

Span QueryResult::span_of(const QueryRow& row) const {
  if (!last_read || last_read->path != snapshot->path(row.note))
    last_read = snapshot->read(row.note);
  const Range range = row.place(last_read->document);
  return span_at(root, last_read, intersection(range, {0, whole(last_read->document).end}));
}

std::string QueryResult::counted() const {
  const std::string& plural = query.source.text;
  if (plural != "properties") return count_of(matches, plural.substr(0, plural.size() - 1));
  return matches == 1 ? "1 property" : formatted("{} properties", matches);
}

std::string line_of(const QueryResult& result, const QueryRow& row, bool with_note) {
  std::vector<std::string> parts;
  if (lists_groups(result))
    parts.push_back(row.group.empty() ? "(none)" : mask_credentials(row.group));
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const QueryColumn& column = result.columns[i];
    // Once it is cut or escaped, a credential is no longer recognised.
    const std::string text = collapse_spaces(mask_credentials(join(row.cells[i], ", ")));
    if (!row.place && text.empty()) parts.emplace_back("(none)");
    if (text.empty() || (!with_note && row.place && text == result.snapshot->path(row.note)))
      continue;
    const bool is_named = result.query.source.text == "rows" || !result.query.shown.empty() ||
                          column.kind != QueryColumn::Kind::text;
    const bool leads = i == 0 && (row.place || result.query.group);
    parts.push_back(is_named && !leads ? column.name + ' ' + text : text);
  }
  return join(parts, " · ");
}

Json to_json(const QueryResult& result, const std::function<Json(const Span&)>& span_json) {
  constexpr std::array<std::string_view, 4> kKinds = {"text", "number", "date", "file"};
  constexpr std::array<std::string_view, 4> kStates = {"open", "doing", "done", "cancelled"};
  Json columns = Json::array();
  for (const QueryColumn& column : result.columns) {
    columns.push_back(
        {{"name", column.name}, {"kind", kKinds.at(std::to_underlying(column.kind))}});
  }
  Json rows = Json::array();
  for (const QueryRow& row : result.rows) {
    Json& one = rows.emplace_back(Json::object());
    one["cells"] = row.cells;
    if (lists_groups(result)) one["group"] = row.group;
    if (row.task) one["task"] = kStates.at(std::to_underlying(*row.task));
    if (row.place) one["span"] = span_json(result.span_of(row));
    if (!row.place) one["members"] = row.members;
  }
  Json json = {{"query", result.query.text}, {"source", result.query.source.text},
               {"matches", result.matches},  {"counted", result.counted()},
               {"total", result.total},      {"remarks", result.remarks}};
  json["columns"] = std::move(columns);
  json["rows"] = std::move(rows);
  return json;
}

std::string csv_of(const QueryResult& result) {
  const bool has_places = !result.query.gives_totals();
  std::vector<std::string> cells;
  if (lists_groups(result)) cells.emplace_back("group");
  for (const QueryColumn& column : result.columns) cells.push_back(csv_cell(column.name, false));
  if (has_places) cells.emplace_back("place");
  std::string text = join(cells, ",") + '\n';
  for (const QueryRow& row : result.rows) {
    cells.clear();
    if (lists_groups(result)) cells.push_back(csv_cell(row.group, false));
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      cells.push_back(
          csv_cell(join(row.cells[i], ", "), result.columns[i].kind == QueryColumn::Kind::number));
    }
    if (has_places) {
      const Span span = result.span_of(row);
      cells.push_back(csv_cell(formatted("{}:{}", span.note->path, span.line()), false));
    }
    (text += join(cells, ",")) += '\n';
  }
  return text;
}

}  // namespace ibid
