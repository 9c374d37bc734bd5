#pragma once

#include <optional>
#include <span>
#include <vector>

#include "document/pdf/page.h"

// From words with places to lines, columns and tables. Distances are judged in ems: font sizes.
namespace ibid {

// Words on one line, from left to right. Never empty. The page must outlive it.
struct Row {
  explicit Row(std::vector<const PageWord*> all);

  std::vector<const PageWord*> words;
  Box box;
  float size = 0;  // That of most of its text.
  bool bold = true;
  bool monospaced = true;

  // Its words, parted by spaces.
  std::string text() const;
  bool reads_from_right() const;
  // Cut wherever the gap between two words is wider than this.
  std::vector<Row> pieces(float ems) const;
};

// From the top, each across all that is given.
std::vector<Row> rows_of(std::vector<const PageWord*> words);

// The runs of rows that are read one after the other: what spans the page, and each column.
std::vector<std::vector<Row>> columns_of(std::span<const Row> rows);

struct Table {
  using Cell = std::vector<Row>;  // Its lines.

  std::vector<Box> columns;
  std::vector<std::vector<Cell>> rows;  // The first is the header.
  std::size_t lines = 0;                // How many rows of the page it takes.
};

// The table that these rows of a column start with, if they do.
std::optional<Table> table_at(std::span<const Row> rows);

// If the table goes on from the one that ended the page before, gives it that one's header.
void repeat_header(const Table& before, Table& table);

// Takes out page numbers, and the headers and footers that are repeated from page to page, but for
// the first page's header and the last page's footer.
void drop_running_lines(std::span<Page> pages);

}  // namespace ibid
