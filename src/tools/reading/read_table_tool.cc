#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "insight/queries/values.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

namespace ibid {
namespace {

constexpr std::size_t kMostRows = 200;
constexpr std::size_t kLongestHeader = 1'000;
constexpr std::size_t kLongestFilter = 1'000;

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool quoted = text.size() >= 2 && text.front() == text.back() &&
                      std::string_view("\"'`").contains(text.front());
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string columns_text(const Cells& header) {
  return header.empty() ? "unnamed, so give their numbers"
                        : std::string(clip(join(header, " | "), kLongestHeader));
}

std::size_t column_named(const Cells& header, std::string_view given) {
  const std::string name = fold(unquoted(given));
  if (const auto found = std::ranges::find(header, name, fold); found != header.end()) {
    return found - header.begin();
  }
  const auto has_it = [&](const std::string& one) { return fold(one).contains(name); };
  if (const auto number = amount_in(name);
      number && number->unit.empty() && number->number >= 1 &&
      number->number <= (header.empty() ? 1e4 : header.size())) {
    return static_cast<std::size_t>(number->number) - 1;
  }
  if (std::ranges::count_if(header, has_it) == 1) {
    return std::ranges::find_if(header, has_it) - header.begin();
  }
  fail(Fault::usage, "there is no column \"{}\"; they are: {}", unquoted(given),
       columns_text(header));
}

struct Condition {
  std::size_t column;
  ValueTest test;
  bool decimal_comma;

  bool holds(const Cells& cells) const {
    return test.passes(cell_at(cells, column), decimal_comma);
  }
};

std::optional<std::pair<std::size_t, std::string_view>> sign_in(std::string_view text) {
  constexpr std::array<std::string_view, 8> kSigns = {
      " contains ", ">=", "<=", "!=", "==", "=", ">", "<"};
  const auto sign = std::ranges::min(kSigns, {}, [&](auto one) { return text.find(one); });
  if (!text.contains(sign)) return std::nullopt;
  return std::pair(text.find(sign), sign);
}

std::vector<Condition> conditions_in(std::string_view where, const Cells& header,
                                     const std::vector<Cells>& rows) {
  constexpr std::string_view kAnd = " and ";
  if (where.size() > kLongestFilter) fail(Fault::limit, "where is too long");
  const std::string text = fold(where);
  std::vector<Condition> conditions;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const auto sign = sign_in(rest);
    if (!sign) fail(Fault::usage, "write where as: Status = open and Cost > 10; or use contains");
    const std::size_t column = column_named(header, rest.substr(0, sign->first));
    rest.remove_prefix(sign->first + sign->second.size());
    // An "and" belongs to the value unless another condition follows.
    const auto next = sign_in(rest);
    const std::size_t end = next ? rest.rfind(kAnd, next->first) : std::string_view::npos;
    if (next && end == std::string_view::npos && rest.contains(" or ")) {
      fail(Fault::usage, "conditions can be joined only by and; make one call for each");
    }
    const Sign how =
        sign->second == "==" ? Sign::equal : sign_named(sign->second).value_or(Sign::contains);
    conditions.emplace_back(column, ValueTest(how, unquoted(rest.substr(0, end)), today()),
                            uses_decimal_comma(rows, column));
    rest = end == std::string_view::npos ? "" : rest.substr(end + kAnd.size());
  }
  return conditions;
}

std::string sum_text(const std::vector<Cells>& rows, std::span<const std::size_t> chosen,
                     const Cells& header, std::string_view name) {
  const std::size_t column = column_named(header, name);
  const bool decimal_comma = uses_decimal_comma(rows, column);
  NumberTally numbers;
  std::size_t totals = 0;
  for (const std::size_t row : chosen) {
    if (is_total_row(rows[row])) {
      ++totals;
    } else {
      numbers.add(cell_at(rows[row], column), decimal_comma);
    }
  }
  if (numbers.count == 0) return formatted(" No row has a number under {}.", name);
  std::string text = formatted(" {}: sum {}, average {}, least {}, most {}, of {}.", name,
                               number_text(numbers.sum), number_text(numbers.sum / numbers.count),
                               number_text(numbers.least), number_text(numbers.most),
                               count_of(numbers.count, "number"));
  if (numbers.left_out > 0) {
    text += formatted(" Left out, having no one number: {}.", count_of(numbers.left_out, "row"));
  }
  if (totals > 0) text += formatted(" Left out, being totals: {}.", count_of(totals, "row"));
  if (numbers.units.size() > 1) text += " Careful: the cells have different units.";
  return text;
}

Outcome list_tables(ToolContext& context, const Arguments& arguments, const Document& document,
                    const std::vector<NoteTable>& tables) {
  ResultPage page(context, arguments, kMostRows);
  for (const NoteTable& table : tables) {
    const Block& first = table.header != nullptr ? *table.header : *table.rows.front();
    if (!page.add(formatted(
            "{}: line {}, {}: {}", &table - tables.data() + 1, line_at(document, first.range.start),
            count_of(table.rows.size(), "row"), columns_text(cells_in(document, first))))) {
      break;
    }
  }
  return std::move(page).finish("List the tables in " + document.path,
                                "It has several tables; give the number of one as table.",
                                document.path + " has no table.");
}

Outcome read_table(ToolContext& context, const Arguments& arguments) {
  const auto note = context.draft.note(arguments.text("path"));
  const Document& document = note->document;
  const std::vector<NoteTable> tables = tables_in(document);
  const std::int64_t number = arguments.number("table", 0);
  if (tables.empty() || (number == 0 && tables.size() > 1)) {
    return list_tables(context, arguments, document, tables);
  }
  if (number < 0 || number > std::ssize(tables)) {
    fail(Fault::usage, "{} has {}", note->path, count_of(tables.size(), "table"));
  }
  const NoteTable& table = tables[std::max<std::int64_t>(number, 1) - 1];
  const Cells header = table.header != nullptr ? cells_in(document, *table.header) : Cells();
  const std::string where = arguments.text("where");
  const std::string summed(trim(arguments.text("sum")));
  std::vector<Cells> rows(table.rows.size());
  for (std::size_t row = 0; row < rows.size() && !(where.empty() && summed.empty()); ++row) {
    check_stop(context.stop);
    rows[row] = cells_in(document, *table.rows[row]);
  }
  const std::vector<Condition> conditions = conditions_in(where, header, rows);
  std::vector<std::size_t> chosen;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::all_of(conditions, [&](const auto& one) { return one.holds(rows[row]); })) {
      chosen.push_back(row);
    }
  }
  std::string heading = count_of(rows.size(), "row");
  if (!conditions.empty()) heading = formatted("Matching: {} of {}", chosen.size(), heading);
  heading += '.';
  if (!summed.empty()) heading += sum_text(rows, chosen, header, summed);
  heading += "\nColumns: " + columns_text(header);

  context.room -= std::min(context.room, heading.size());
  ResultPage page(context, arguments, kMostRows);
  for (std::size_t i = 0; i < chosen.size() && !page.is_full(); ++i) {
    Span row = span_in(context, note, table.rows[chosen[i]]->range);
    i > 0 && chosen[i - 1] + 1 == chosen[i] ? page.extend(std::move(row))
                                            : page.add(std::move(row));
  }
  return std::move(page).finish("Read a table in " + note->path, heading, heading);
}

}  // namespace

Tool read_table_tool() {
  return {.name = "read_table",
          .description = "The rows of a table or CSV file, filtered and summed.",
          .parameters = {{"path", "", true},
                         {"table", "From 1", false, Parameter::Type::number},
                         {"where", "Such as Status = open and Cost > 10"},
                         {"sum", "A column"},
                         kSkip},
          .run = read_table};
}

}  // namespace ibid
