#include "insight/queries/tables.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "document/csv.h"
#include "document/readable.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_tag(std::string_view text, std::size_t at, std::string_view name) {
  return text[at] == '<' && at + 3 < text.size() && to_lower(text[at + 1]) == name[0] &&
         to_lower(text[at + 2]) == name[1] && !is_alnum(text[at + 3]);
}

// A row's block runs from its first text to its last, and does not show the empty cells.
std::vector<Range> html_cells(const Document& document, Range row) {
  constexpr unsigned long kWidestCell = 100;
  const std::string_view text = document.text;
  Offset at = row.start;
  while (at > 0 && !is_tag(text, at, "tr")) --at;
  std::vector<Range> cells;
  std::size_t open = 0;
  for (; at < row.end; ++at) {
    if (!is_tag(text, at, "td") && !is_tag(text, at, "th")) continue;
    if (!cells.empty()) cells[open].end = at;
    open = cells.size();
    const auto end = static_cast<Offset>(std::min<std::size_t>(text.find('>', at), row.end - 1));
    cells.push_back({end + 1, row.end});
    const std::string tag = ascii_lower(text.substr(at, end - at));
    at = end;
    const std::size_t digit = tag.find_first_of(kDigits, tag.find("colspan"));
    if (digit == std::string::npos) continue;
    cells.resize(open + std::clamp(std::strtoul(&tag[digit], nullptr, 10), 1UL, kWidestCell));
  }
  return cells;
}

std::vector<Range> csv_cells(const Document& document, Range row) {
  std::vector<Range> cells = {row};
  for (const Markup& markup : overlapping(document.markup, row)) {
    if (!parts_cells(markup)) continue;
    cells.back().end = markup.range.start;
    cells.push_back({markup.range.end, row.end});
  }
  return cells;
}

std::vector<Range> barred_cells(const Document& document, Range row) {
  row = trimmed(document, row);
  std::vector<Range> cells = {row};
  for (Offset at = row.start; at < row.end; ++at) {
    if (document.text[at] == '\\') {
      ++at;
    } else if (document.text[at] == '|' && at == row.start) {
      ++cells.back().start;
    } else if (document.text[at] == '|' && overlapping(document.markup, {at, at + 1}).empty()) {
      cells.back().end = at;
      if (at + 1 < row.end) cells.push_back({at + 1, row.end});
    }
  }
  return cells;
}

// From its first digit to its last.
std::string_view digits_in(std::string_view cell) {
  const std::size_t first = cell.find_first_of(kDigits);
  if (first == std::string_view::npos) return {};
  return cell.substr(first, cell.find_last_of(kDigits) + 1 - first);
}

// The digits, if all that parts them is a sign before each three.
std::optional<std::string> ungrouped(std::string_view text) {
  std::string digits;
  for (Offset at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c < 0x80 && is_digit(static_cast<char>(c))) {
      digits += static_cast<char>(c);
    } else if (!std::u32string_view(U",.' \u00A0\u202F’").contains(c) ||
               std::min(text.find_first_not_of(kDigits, at), text.size()) != at + 3) {
      return std::nullopt;
    }
  }
  return digits;
}

}  // namespace

std::vector<NoteTable> tables_in(const Document& document) {
  std::vector<NoteTable> tables;
  bool open = false;
  for (const Block& block : document.blocks) {
    if (block.kind == BlockKind::table_header) {
      tables.push_back({&block});
      open = true;
    } else if (block.kind == BlockKind::table_row) {
      if (!open || (document.format == Format::org && block.starts_item)) tables.emplace_back();
      tables.back().rows.push_back(&block);
      open = true;
    } else if (block.kind != BlockKind::hidden && document.format != Format::csv) {
      open = false;
    }
  }
  return tables;
}

std::vector<std::string> cells_in(const Document& document, const Block& row) {
  auto* find = document.format == Format::csv ? csv_cells : barred_cells;
  if (document.format == Format::html) find = html_cells;
  std::vector<std::string> cells;
  for (const Range cell : find(document, row.content)) {
    std::string& text = cells.emplace_back();
    if (const Range part = intersection(cell, row.content); part.size() > 0) {
      render(document, row, part, text);
    }
  }
  return cells;
}

std::string_view cell_at(const Cells& cells, std::size_t column) {
  return column < cells.size() ? std::string_view(cells[column]) : "";
}

bool uses_decimal_comma(const std::vector<Cells>& rows, std::size_t column) {
  return std::ranges::any_of(rows, [&](const Cells& cells) {
    return has_decimal_comma(cell_at(cells, column)) && amount_in(cell_at(cells, column));
  });
}

bool is_total_row(const Cells& cells) {
  const auto first = std::ranges::find_if(cells, [](const auto& cell) { return !cell.empty(); });
  if (first == cells.end()) return false;
  const std::string label =
      ascii_lower(first->ends_with(':') ? first->substr(0, first->size() - 1) : *first);
  return label == "total" || label == "subtotal" || label == "sum" || label == "grand total";
}

bool has_decimal_comma(std::string_view cell) {
  const std::string_view digits = digits_in(cell);
  const std::size_t last = digits.find_last_of(".,");
  return last != std::string_view::npos && digits[last] == ',' &&
         (digits.size() - last != 4 || digits.contains('.') || digits.starts_with("0,"));
}

std::optional<Amount> amount_in(std::string_view cell, bool decimal_comma) {
  const std::string_view digits = digits_in(cell);
  if (digits.empty()) return std::nullopt;
  const std::size_t first = digits.data() - cell.data();
  std::string unit = std::string(cell.substr(0, first)).append(cell.substr(first + digits.size()));
  const std::string_view before = trim(cell.substr(0, first));
  const bool negative = before.starts_with('-') || before.ends_with('-') || before.contains("−") ||
                        (before.starts_with('(') && cell.ends_with(')'));
  if (const std::size_t minus = unit.find("−"); minus != std::string::npos) unit.erase(minus, 3);
  std::erase_if(unit, [](char c) { return std::string_view("()+-. ").contains(c); });

  const char point = decimal_comma || has_decimal_comma(cell) ? ',' : '.';
  std::size_t at = digits.find(point);
  if (at != digits.rfind(point)) at = std::string_view::npos;
  const auto whole = ungrouped(digits.substr(0, at));
  const std::string_view part = at == std::string_view::npos ? "" : digits.substr(at + 1);
  if (!whole || !std::ranges::all_of(part, is_digit)) return std::nullopt;
  const bool only_part = part.empty() && before.ends_with('.') && before.size() <= 2;  // ".5"
  const std::string text = only_part ? '.' + *whole : *whole + '.' + std::string(part);
  return Amount{std::strtold(text.c_str(), nullptr) * (negative ? -1 : 1), std::move(unit)};
}

}  // namespace ibid
