#include "document/csv.h"

#include <unicode/uchar.h>

#include <map>

#include "base/text.h"
#include "document/readers.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kSeparators = "\t;|,";  // The earlier wins a tie, being rarer in text.
constexpr std::size_t kSampleRows = 60;
constexpr std::size_t kSampleBytes = 200'000;
constexpr std::size_t kMostRowsAbove = 20;

struct Cell {
  Range range;  // Up to the separator.
  Range value;  // Without quotes and the spaces around it.
  bool quoted = false;
};

struct Row {
  Range range;
  std::vector<Cell> cells;
  std::size_t filled = 0;
  bool after_empty_row = false;
};

// Gives the rows that are not empty. A quote that does not end its cell properly is only text, so
// that one stray quote does not swallow the rows below.
class Rows {
 public:
  Rows(const Document& document, Range range, char separator)
      : document_(document),
        text_(document.slice({0, range.end})),
        at_(range.start),
        separator_(separator) {
    const std::string_view sample = text_.substr(at_, kSampleBytes);
    for (auto at = sample.find("\\\""); at < sample.size(); at = sample.find("\\\"", at + 2)) {
      const Offset next = at_ + at + 2;
      if (!ends_cell(next) && text_[next] != '"') backslashes_ = true;
    }
  }

  bool next(Row& row) {
    row.after_empty_row = false;
    for (; at_ < text_.size(); row.after_empty_row = true) {
      row.cells.clear();
      row.filled = 0;
      row.range.start = at_;
      do {
        row.cells.push_back(cell());
        if (row.cells.back().value.size() > 0) ++row.filled;
        row.range.end = at_++;
      } while (text_.substr(row.range.end).starts_with(separator_));
      if (text_.substr(row.range.end).starts_with("\r\n")) ++at_;
      // A table copied from a chat comes in a code fence.
      const bool fence = row.cells.size() == 1 && document_.slice(row.range).starts_with("```");
      if (row.filled > 0 && !fence) return true;
    }
    return false;
  }

  // Whether a quoted cell has here a character that only escapes the next.
  bool escapes(Offset at) const {
    const std::string_view pair = text_.substr(at, 2);
    return pair == "\"\"" || (backslashes_ && (pair == "\\\"" || pair == "\\\\"));
  }

  std::size_t stray_quotes() const { return stray_quotes_; }

 private:
  bool ends_cell(Offset at) const {
    return at >= text_.size() || text_[at] == separator_ || is_line_end(text_[at]);
  }

  Offset after_spaces(Offset at) const {
    while (!ends_cell(at) && is_blank(text_[at])) ++at;
    return at;
  }

  Cell cell() {
    const Offset start = at_;
    Offset open = after_spaces(start);
    // Excel's ="007" keeps the zeros.
    if (text_.substr(open).starts_with("=\"")) ++open;
    if (text_.substr(open).starts_with('"')) {
      Offset close = open + 1;
      while (close < text_.size() && (text_[close] != '"' || escapes(close))) {
        close += escapes(close) ? 2 : 1;
      }
      if (close < text_.size() && ends_cell(after_spaces(close + 1))) {
        at_ = after_spaces(close + 1);
        return {{start, at_}, trimmed(document_, {open + 1, close}), true};
      }
      ++stray_quotes_;
    }
    while (!ends_cell(at_)) ++at_;
    return {{start, at_}, trimmed(document_, {start, at_})};
  }

  const Document& document_;
  std::string_view text_;
  Offset at_;
  char separator_;
  bool backslashes_ = false;  // Databases write \" where spreadsheets write "".
  std::size_t stray_quotes_ = 0;
};

std::vector<Row> first_rows(Rows& rows) {
  std::vector<Row> sample;
  for (Row row; sample.size() < kSampleRows && rows.next(row);) sample.push_back(row);
  return sample;
}

// The one that gives most rows the same number of cells.
char likeliest_separator(const Document& document, Range range) {
  range.end = range.start + clip(document.slice(range), kSampleBytes).size();
  char best = ascii_lower(document.path).ends_with(".tsv") ? '\t' : ',';
  if (best == '\t' && document.slice(range).contains('\t')) return best;
  std::ptrdiff_t best_score = 0;
  for (const char separator : kSeparators) {
    Rows rows(document, range, separator);
    std::map<std::size_t, std::ptrdiff_t> rows_of_width;
    std::ptrdiff_t parted = 0;
    std::ptrdiff_t alike = 0;
    const std::vector<Row> sample = first_rows(rows);
    for (const Row& row : sample) {
      if (row.cells.size() == 1) continue;
      ++parted;
      alike = std::max(alike, ++rows_of_width[row.cells.size()]);
    }
    const auto score = (2 * parted) + alike - static_cast<std::ptrdiff_t>(rows.stray_quotes());
    if (3 * parted >= std::ssize(sample) && score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

// Excel's first line `sep=;`, which is taken off the range.
std::optional<char> declared_separator(const Document& document, Range& range) {
  const auto line = Lines(document.text, range).next();
  std::string_view text = document.slice(line.value_or(Range{}));
  if (text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  if (text.size() < 5 || ascii_lower(text.substr(0, 4)) != "sep=" || !is_ascii(text[4]) ||
      text.find_first_not_of(text[4], 4) != std::string_view::npos) {
    return std::nullopt;
  }
  range.start = line->end;
  return text[4];
}

bool is_comment(const Document& document, const Row& row) {
  const std::string_view first = document.slice(row.cells[0].value);
  return first.starts_with("# ") && !row.cells[0].quoted;
}

// How many rows are a title or remarks: they are much emptier than the table's.
std::size_t rows_above_table(const Document& document, const std::vector<Row>& sample) {
  std::vector<std::size_t> filled(sample.size());
  std::ranges::transform(sample, filled.begin(), &Row::filled);
  std::ranges::sort(filled);
  std::size_t above = 0;
  for (; above + 1 < sample.size() && above < kMostRowsAbove; ++above) {
    const Row& row = sample[above];
    const Row& next = sample[above + 1];
    const std::size_t usual = filled[std::min(filled.size() - 1, filled.size() * 2 / 3)];
    const bool unnamed_first_column = row.cells[0].value.size() == 0 && usual <= 2;
    const bool sparse = (row.filled == 1 || row.filled * 2 < usual) && row.filled < usual;
    const bool set_apart = next.after_empty_row && row.filled < std::min(next.filled, usual);
    const bool comment =
        is_comment(document, row) && row.cells.size() != sample.back().cells.size();
    if (!comment && !set_apart && (!sparse || unnamed_first_column)) break;
  }
  return above;
}

// It is not if it has numbers, dates or addresses like the rows below, and names none of them.
bool starts_with_header(const Document& document, std::span<const Row> rows) {
  bool like_data = rows.size() < 2;
  for (std::size_t column = 0; !rows.empty() && column < rows[0].cells.size(); ++column) {
    const auto kind_in = [&](const Row& row) {
      if (column >= row.cells.size()) return CellKind::empty;
      return kind_of_cell(document.slice(row.cells[column].value));
    };
    std::map<CellKind, std::size_t> below;
    for (const Row& row : rows.subspan(1)) ++below[kind_in(row)];
    below.erase(CellKind::empty);
    if (below.empty()) continue;
    const CellKind usual =
        std::ranges::max_element(below, {}, [](const auto& kind) { return kind.second; })->first;
    if (usual == CellKind::text) continue;
    if (kind_in(rows[0]) == CellKind::text) return true;
    if (kind_in(rows[0]) == usual) like_data = true;
  }
  return !like_data;
}

void hide(Document& document, Range range, std::string_view shown = "") {
  if (range.size() > 0) document.markup.push_back(shown_as(range, shown));
}

// A table's row reads as "a | b"; one above the table as its cells parted by spaces.
void add_row(Document& document, const Rows& rows, const Row& row, BlockKind kind) {
  const bool in_table = kind == BlockKind::table_header || kind == BlockKind::table_row;
  std::size_t left = row.filled;
  Offset at = row.range.start;
  for (const Cell& cell : row.cells) {
    const Cell* first = row.cells.data();
    const bool empty = cell.value.size() == 0;
    const Range value = empty ? Range{cell.range.end, cell.range.end} : cell.value;
    // Without a bar before it, an empty first cell would shift the others.
    const bool after_empty_first = &cell == first + 1 && first->value.size() == 0;
    const std::string_view bar = after_empty_first ? "| | " : " | ";
    hide(document, {at, value.start}, &cell == first ? "" : in_table ? bar : " ");
    for (Offset in = value.start; cell.quoted && in + 1 < value.end; ++in) {
      if (!rows.escapes(in)) continue;
      hide(document, {in, in + 1});
      ++in;
    }
    add_dates(document, value);
    at = value.end;
    if (!empty && --left == 0) break;
  }
  hide(document, {at, row.range.end});
  document.blocks.push_back({.kind = kind,
                             .level = static_cast<std::uint8_t>(kind == BlockKind::heading),
                             .range = row.range,
                             .content = row.range});
}

}  // namespace

CellKind kind_of_cell(std::string_view text) {
  if (text.empty()) return CellKind::empty;
  if (text.contains("://") || (text.find('@', 1) < text.size() && !text.contains(' '))) {
    return CellKind::address;
  }
  if (const auto date = find_date(text); date && date->start == 0) return CellKind::date;
  if (text.size() == 4 && std::ranges::all_of(text, is_digit) && text >= "1900" && text < "2100") {
    return CellKind::year;
  }
  for (Offset at = 0; at < text.size();) {
    const auto c = static_cast<UChar32>(next_character(text, at));
    if (c < 0 || u_isalpha(c) != 0) return CellKind::text;
  }
  if (!std::ranges::any_of(text, is_digit)) return CellKind::empty;
  return std::ranges::count(text, '/') == 2 ? CellKind::date : CellKind::number;
}

bool parts_cells(const Markup& markup) { return markup.shown[1] != '\0'; }

void read_csv(Document& document) {
  Range range = whole(document);
  const auto declared = declared_separator(document, range);
  const char separator = declared ? *declared : likeliest_separator(document, range);
  Rows sampled(document, range, separator);
  const std::vector<Row> sample = first_rows(sampled);
  const std::size_t above = rows_above_table(document, sample);
  const bool header = starts_with_header(document, std::span(sample).subspan(above));

  Rows rows(document, range, separator);
  Row row;
  for (std::size_t n = 0; rows.next(row); ++n) {
    constexpr Offset kLongestTitle = 150;
    BlockKind kind = header && n == above ? BlockKind::table_header : BlockKind::table_row;
    if (n < above) {
      const bool title = n == 0 && row.filled == 1 && !is_comment(document, row) &&
                         row.range.size() - row.cells.size() < kLongestTitle;
      kind = title ? BlockKind::heading : BlockKind::paragraph;
    }
    add_row(document, rows, row, kind);
  }
  settle_markup(document);
}

}  // namespace ibid
