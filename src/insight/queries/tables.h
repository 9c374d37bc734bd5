#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/document.h"

namespace ibid {

// Points into its document.
struct NoteTable {
  const Block* header = nullptr;  // Null if it has none.
  std::vector<const Block*> rows;
};

std::vector<NoteTable> tables_in(const Document& document);

using Cells = std::vector<std::string>;

// As a reader sees them. Empty ones at the end may be left out.
std::vector<std::string> cells_in(const Document& document, const Block& row);
std::string_view cell_at(const Cells& cells, std::size_t column);
// Whether it is labelled as the sum of other rows.
bool is_total_row(const Cells& cells);

struct Amount {
  long double number = 0;
  std::string unit;  // What stands around it, such as "$" or "kg".
};

// The one number in a cell: "$1,200.50", "1.200,50 €", "(30)". Nothing if it has none, or several.
// `decimal_comma` decides what "1,200" and "1.200" are.
std::optional<Amount> amount_in(std::string_view cell, bool decimal_comma = false);
// Whether the cell's comma can only be a decimal one.
bool has_decimal_comma(std::string_view cell);
// A column writes its numbers in one way, which not every cell shows.
bool uses_decimal_comma(const std::vector<Cells>& rows, std::size_t column);

}  // namespace ibid
