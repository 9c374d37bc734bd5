#include <cmath>
#include <utility>

#include "base/text.h"
#include "document/pdf/page_layout.h"
#include "document/pdf/page_text.h"

namespace ibid {
namespace {

using Cells = std::vector<Row>;

constexpr float kCellGap = 0.75F;
constexpr float kNarrowestCellGap = 0.4F;
constexpr float kClearCellGap = 1.2F;
constexpr float kWidestRowGap = 3.2F;
constexpr float kLooseLeading = 1.45F;
constexpr std::size_t kMostRows = 400;
constexpr std::size_t kMostColumns = 80;

// The spaces of justified text are wide too, but all alike.
Cells without_justified_gaps(const Cells& pieces) {
  const auto gap = [&](std::size_t i) {
    return (pieces[i].box.left - pieces[i - 1].box.right) / pieces[i].size;
  };
  Cells cells;
  for (std::size_t start = 0; start < pieces.size();) {
    std::vector<const PageWord*> words = pieces[start].words;
    std::size_t end = start + 1;
    for (; end < pieces.size() && gap(end) < 2 && std::abs(gap(end) - gap(start + 1)) < 0.15F;
         ++end) {
      words.append_range(pieces[end].words);
    }
    const auto in_sentence = std::ranges::count_if(words, starts_in_lower_case, &PageWord::text);
    const bool justified = end - start > 2 && words.size() <= end - start + 1 && in_sentence >= 2;
    cells.push_back(justified ? Row(words) : pieces[start]);
    start = justified ? end : start + 1;
  }
  return cells;
}

Cells cells_of(const Row& row) {
  Cells cells = row.pieces(kCellGap);
  if (cells.size() > kMostColumns) return {row};
  cells = without_justified_gaps(cells);
  if (cells.size() == 1) return cells;
  const std::string first = cells[0].text();
  const bool is_item = is_bullet(first) || (is_item_label(first) && has_letter(cells[1].text()));
  return cells.size() == 2 && is_item ? Cells{row} : cells;
}

bool is_number(const Row& cell) {
  const std::string text = cell.text();
  return !has_letter(text) && std::ranges::any_of(text, is_digit);
}

std::size_t count_under(const Box& box, std::span<const Box> columns) {
  return std::ranges::count_if(columns, [&](const Box& one) { return one.shares_width_with(box); });
}

std::size_t column_of(const Box& box, std::span<const Box> columns) {
  const auto apart = [&](const Box& column) {
    return std::max({column.left - box.right, box.left - column.right, 0.0F});
  };
  return std::ranges::min_element(columns, {}, apart) - columns.begin();
}

bool is_tight(const Row& above, const Row& row) {
  return row.box.middle() - above.box.middle() < kLooseLeading * row.size;
}

// As beside a cell of two lines, which is centred on its row.
bool is_staggered(const Row& above, const Row& row) {
  return row.box.middle() - above.box.middle() < 0.8F * row.size;
}

// The rows from the first that could be a table's.
std::vector<Cells> lines_of_table(std::span<const Row> rows) {
  std::vector<Cells> lines;
  std::vector<Box> widest;
  std::size_t sure = 0;
  for (std::size_t i = 0; i < std::min(rows.size(), kMostRows); ++i) {
    const Row& row = rows[i];
    Cells cells = cells_of(row);
    if (sure == 0 && cells.size() == 1 &&
        (i > 0 || rows.size() == 1 || !is_staggered(row, rows[1]))) {
      break;
    }
    if (i > 0 && (row.box.top - rows[i - 1].box.bottom > kWidestRowGap * row.size ||
                  std::abs(std::log(row.size / rows[i - 1].size)) > 0.3F)) {
      break;
    }
    const auto spans = [&](const Row& cell) { return count_under(cell.box, widest) > 1; };
    if (i > 2 && row.box.top - rows[i - 1].box.bottom > row.size &&
        std::ranges::count_if(cells, spans) > 1)
      break;
    if (cells.size() == 1 && spans(row)) break;
    const bool wrapped =
        i > 0 && sure == i && is_tight(rows[i - 1], row) &&
        (row.box.left > widest[0].right || starts_in_lower_case(row.words[0]->text));
    if (cells.size() > 1 || wrapped) sure = i + 1;
    if (cells.size() > 1 && cells.size() >= widest.size()) {
      widest.clear();
      for (const Row& cell : cells) widest.push_back(cell.box);
    }
    lines.push_back(std::move(cells));
  }
  lines.resize(sure);
  return lines;
}

// Narrow cells mark out the columns; a wider one that reaches into two spans them.
std::vector<Box> columns_under(std::span<const Cells> lines) {
  std::vector<Box> boxes;
  for (const Cells& line : lines) {
    for (const Row& cell : line) boxes.push_back(cell.box);
  }
  std::ranges::sort(boxes, {}, &Box::width);
  std::vector<Box> columns;
  for (const Box& box : boxes) {
    const std::size_t count = count_under(box, columns);
    if (count == 0 && columns.size() < kMostColumns) columns.push_back(box);
    if (count != 1) continue;
    Box& column = columns[column_of(box, columns)];
    column = column.around(box);
  }
  std::ranges::sort(columns, {}, &Box::left);
  return columns;
}

struct ColumnUse {
  bool header = false;
  bool body = false;
  bool numbers = false;

  bool complements(const ColumnUse& other) const {
    return header != body && header == other.body && body == other.header;
  }
};

std::vector<ColumnUse> uses_of(std::span<const Box> columns, std::span<const Cells> lines) {
  constexpr std::size_t kMostHeaderLines = 3;
  const auto has_number = [](const Cells& line) { return std::ranges::any_of(line, is_number); };
  std::size_t body = std::find_if(lines.begin() + 1, lines.end(), has_number) - lines.begin();
  if (body > kMostHeaderLines || body == lines.size()) body = 1;
  std::vector<ColumnUse> uses(columns.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const Row& cell : lines[i]) {
      ColumnUse& use = uses[column_of(cell.box, columns)];
      (i < body ? use.header : use.body) = true;
      use.numbers |= i >= body && is_number(cell);
    }
  }
  return uses;
}

void join_to_previous(std::vector<Box>& columns, std::size_t column) {
  columns[column - 1] = columns[column - 1].around(columns[column]);
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(column));
}

// A header on the left above numbers on the right looks like two columns, and the numbers may be
// nearer to the next header. Where headers and values take turns, their order tells the pairs.
void join_headers_to_values(std::vector<Box>& columns, std::span<const Cells> lines) {
  const std::vector<ColumnUse> uses = uses_of(columns, lines);
  std::size_t joined = 0;
  for (std::size_t start = 0, end = 0; start < uses.size(); start = end) {
    for (++end; end < uses.size() && uses[end].complements(uses[end - 1]);) ++end;
    if (const std::size_t count = end - start; count > 1 && count % 2 == 1) {
      const bool unnamed_labels = start == 0 && uses[0].body;
      if (!unnamed_labels && !uses[start + 1].numbers) continue;
      if (unnamed_labels) ++start;
    }
    for (std::size_t i = start + 1; i < end; i += 2) join_to_previous(columns, i - joined++);
  }
}

// Neighbours that no line uses both of are one column, unless each has amounts, as Debit and Credit
// do.
void join_halves(std::vector<Box>& columns, std::span<const Cells> lines) {
  while (true) {
    const std::vector<ColumnUse> uses = uses_of(columns, lines);
    std::vector<bool> parted(columns.size());
    for (const Cells& line : lines) {
      std::size_t before = columns.size();
      for (const Row& cell : line) {
        const std::size_t column = column_of(cell.box, columns);
        if (column == before + 1) parted[column] = true;
        before = column;
      }
    }
    const auto gap = [&](std::size_t i) { return columns[i].left - columns[i - 1].right; };
    std::size_t best = 0;
    for (std::size_t i = 1; i < columns.size(); ++i) {
      if (uses[i - 1].numbers && uses[i].numbers) continue;
      if (!parted[i] && (best == 0 || gap(i) < gap(best))) best = i;
    }
    if (best == 0) return;
    join_to_previous(columns, best);
  }
}

// Cuts cells that only stand close together. Returns how many still span columns.
std::size_t part_close_cells(std::span<Cells> lines, std::span<const Box> columns) {
  std::size_t spanning = 0;
  for (Cells& line : lines) {
    for (const Row& cell : std::exchange(line, {})) {
      const bool spans = count_under(cell.box, columns) > 1;
      for (const Row& piece : spans ? cell.pieces(kNarrowestCellGap) : Cells{cell}) {
        spanning += count_under(piece.box, columns) > 1 ? 1 : 0;
        line.push_back(piece);
      }
    }
  }
  return spanning;
}

// A line above the header, whose few labels each stand over several columns.
bool has_group_labels(std::span<const Cells> lines) {
  return lines.size() > 3 && lines[0].size() > 1 && lines[0].size() * 3 <= lines[1].size() * 2 &&
         lines[0][0].box.left > lines[1][0].box.right && std::ranges::none_of(lines[1], is_number);
}

void add_group_labels(const Cells& labels, Table& table) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const float centre = labels[i].box.centre();
    float reach = i > 0 ? centre - labels[i - 1].box.centre() : HUGE_VALF;
    if (i + 1 < labels.size()) reach = std::min(reach, labels[i + 1].box.centre() - centre);
    for (std::size_t column = 1; column < table.columns.size(); ++column) {
      Table::Cell& header = table.rows[0][column];
      if (std::abs(table.columns[column].centre() - centre) < reach / 2) {
        header.insert(header.begin(), labels[i]);
      }
    }
  }
}

// A line goes on with the cells above it if it is nearer to them than rows are to each other, or,
// where all lines are as near, if it has nothing in the first column or nothing else.
void fill_rows(std::span<const Row> rows, std::span<const Cells> lines, Table& table) {
  const auto pitch = [&](std::size_t i) { return rows[i].box.middle() - rows[i - 1].box.middle(); };
  std::vector<float> pitches;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (column_of(lines[i][0].box, table.columns) == 0 && lines[i].size() > 1) {
      pitches.push_back(pitch(i));
    }
  }
  std::ranges::sort(pitches);
  const float row_pitch = pitches.empty() ? 0 : pitches[pitches.size() / 2];
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Row& first = lines[i][0];
    const bool partial = column_of(first.box, table.columns) > 0 ||
                         (lines[i].size() == 1 && starts_in_lower_case(first.words[0]->text));
    const bool opens = i + 1 < lines.size() && is_staggered(rows[i], rows[i + 1]);
    const bool wrapped =
        i > 0 && !opens && is_tight(rows[i - 1], rows[i]) &&
        (pitch(i) < 0.8F * row_pitch ||
         (partial && (lines[i].size() == 1 || std::ranges::none_of(lines[i], is_number))));
    const bool goes_on = wrapped || (i > 0 && is_staggered(rows[i - 1], rows[i]));
    if (!goes_on) table.rows.emplace_back(table.columns.size());
    for (const Row& cell : lines[i])
      table.rows.back()[column_of(cell.box, table.columns)].push_back(cell);
  }
}

// For rows of figures that use only some of these columns. Returns whether they are such.
bool add_empty_columns(std::span<const Box> columns, Table& table) {
  bool figures = false;
  for (const Table::Cell& cell : table.rows[0]) {
    if (!cell.empty() && cell[0].reads_from_right()) return false;
    figures |= !cell.empty() && is_number(cell[0]);
  }
  std::vector<std::size_t> places;
  for (const Box& own : table.columns) {
    const std::size_t place = column_of(own, columns);
    if (count_under(own, columns) != 1 || std::ranges::contains(places, place)) return false;
    places.push_back(place);
  }
  if (!figures) return false;
  for (auto& row : table.rows) {
    auto cells = std::exchange(row, std::vector<Table::Cell>(columns.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) row[places[i]] = std::move(cells[i]);
  }
  table.columns.assign(columns.begin(), columns.end());
  return true;
}

}  // namespace

std::optional<Table> table_at(std::span<const Row> rows) {
  std::vector<Cells> all = lines_of_table(rows);
  const std::size_t full = std::ranges::count_if(all, [](auto& line) { return line.size() > 1; });
  if (full < 2 || (full == 2 && rows[all[0].size() > 1 ? 0 : 1].pieces(kClearCellGap).size() == 1))
    return std::nullopt;
  const std::size_t label_lines = has_group_labels(all) ? 1 : 0;
  const std::span<Cells> lines = std::span(all).subspan(label_lines);
  Table table{.columns = columns_under(lines), .lines = all.size()};
  join_headers_to_values(table.columns, lines);
  join_halves(table.columns, lines);
  const std::size_t spanning = part_close_cells(lines, table.columns);
  if (table.columns.size() < 2 || spanning * 3 > full * table.columns.size() / 2)
    return std::nullopt;
  // Wide spaces in a paragraph may happen to stand above each other.
  if (table.columns.size() == 2 &&
      (spanning * 10 > full ||
       table.columns[1].left - table.columns[0].right < kCellGap * rows[0].size)) {
    return std::nullopt;
  }
  fill_rows(rows.subspan(label_lines), lines, table);
  if (table.rows.size() < 2) return std::nullopt;
  if (label_lines > 0) add_group_labels(all[0], table);
  if (rows[0].reads_from_right()) {
    for (auto& row : table.rows) std::ranges::reverse(row);
  }
  return table;
}

void repeat_header(const Table& before, Table& table) {
  const auto first_text = [](const Table& one) {
    std::string text;
    for (const Table::Cell& cell : one.rows[0]) text += cell.empty() ? "|" : cell[0].text();
    return text;
  };
  // A table of contents has none.
  const Table::Cell& last = before.rows[0].back();
  const bool has_header = last.empty() || has_letter(last[0].text()) || last[0].text().size() > 3;
  if (!has_header || first_text(before) == first_text(table)) return;
  if (!std::ranges::equal(before.columns, table.columns, &Box::shares_width_with) &&
      !add_empty_columns(before.columns, table)) {
    return;
  }
  table.rows.insert(table.rows.begin(), before.rows[0]);
}

}  // namespace ibid
