#pragma once

#include <cstdint>
#include <string_view>

#include "document/document.h"

namespace ibid {

enum class CellKind : std::uint8_t { empty, text, year, number, date, address };

// What a cell's text looks like. A number may have a currency, a sign and separators.
CellKind kind_of_cell(std::string_view text);

// Whether this markup of a CSV file parts two cells.
bool parts_cells(const Markup& markup);

}  // namespace ibid
