#include "cli/query_command.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/insight/queries.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kWidestColumn = 48;

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

// The header, and then each row. The place stands for the column that names the row's own note.
std::vector<std::vector<std::string>> table_of(const QueryResult& result) {
  constexpr std::array<std::string_view, 4> kBoxes = {"[ ] ", "[/] ", "[x] ", "[-] "};
  const bool has_places = !result.query.gives_totals();
  std::vector<std::vector<std::string>> table(result.rows.size() + 1);
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    const auto& [name, kind] = result.columns[column];
    if (has_places && kind == QueryColumn::Kind::file && (name == "note" || name == "from"))
      continue;
    table[0].push_back(name);
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      const QueryRow& row = result.rows[i];
      std::string cell = collapse_spaces(join(row.cells[column], ", "));
      if (row.task && table[i + 1].empty())
        cell.insert(0, kBoxes.at(std::to_underlying(*row.task)));
      table[i + 1].push_back(cell.empty() && !has_places ? "(none)" : cell);
    }
  }
  if (has_places) table[0].emplace_back("place");
  for (std::size_t i = 0; i < result.rows.size() && has_places; ++i) {
    const Span span = result.span_of(result.rows[i]);
    table[i + 1].push_back(place_text(span.note->path, span.line(), span.page().value_or(0)));
  }
  return table;
}

void print_table(const QueryResult& result) {
  const auto table = table_of(result);
  // One number alone is what a script wants.
  if (result.query.gives_totals() && table[0].size() == 1 && table.size() == 2)
    return print(table[1][0]);
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& cells : table) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(cells[i]), kWidestColumn));
    }
  }
  const auto line = [&](const std::vector<std::string>& cells) {
    std::string text;
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
      (text += cells[i]).append(2 + widths[i] - std::min(widths[i], width_of(cells[i])), ' ');
    }
    return text + cells.back();
  };
  if (!result.rows.empty()) print(line(table[0]), Style::dim);
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    const std::string& group = result.rows[i].group;
    if (result.query.group && result.rows[i].place &&
        (i == 0 || result.rows[i - 1].group != group)) {
      print(group.empty() ? "(none)" : collapse_spaces(group), Style::bold);
    }
    print(line(table[i + 1]));
  }
}

void print_result(const Call& call, const QueryResult& result) {
  if (call.json) {
    return print_json(to_json(result, [](const Span& span) { return to_json(span, "text"); }));
  }
  call.mode == "csv" ? write(stdout, csv_of(result)) : print_table(result);
  for (const std::string& remark : result.remarks) tell(remark, Style::caution);
  tell(formatted("{}: {}", result.counted(), collapse_spaces(result.query.text)));
}

}  // namespace

int query(const Call& call) {
  if (call.json && call.mode == "csv") fail(Fault::usage, "choose one of --json and --csv");
  App app(call.home);
  const auto open = std::make_shared<OpenVault>(app, app.vault_root(call.vault));
  open->freshen(progress_monitor());
  const auto access = user_access(open);
  const QueriedVault vault = queried(*access, progress_monitor());
  if (!trim(call.text).empty()) {
    print_result(call, run_query(vault, query_from(vault, call.text)));
    return 0;
  }
  const auto pinned = pinned_queries(*access);
  if (pinned.empty() || call.mode == "csv") {
    fail(Fault::usage, "give a query, such as: ibid query 'tasks where overdue'");
  }
  int status = 0;
  for (const auto& [text, title] : pinned) {
    if (!call.json) print(title.empty() ? text : title, Style::accent);
    try {
      print_result(call, run_query(vault, text));
    } catch (const QueryError& error) {
      tell(error.what(), Style::bad);
      status = 1;
    }
  }
  return status;
}

}  // namespace ibid::cli
