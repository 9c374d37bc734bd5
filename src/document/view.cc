#include "document/view.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "document/canvas.h"
#include "document/csv.h"
#include "document/org/org_markdown.h"
#include "document/scanning.h"

namespace ibid {
namespace {

// The row's cells parted by tabs: a large file has millions of them.
std::string cells_of(const Document& document, Range row) {
  std::string cells;
  const auto copy_up_to = [&](Offset end) {
    for (const char c : document.slice(intersection(row, {0, end}))) {
      if (c != '\r') cells += c == '\t' ? ' ' : c;
    }
  };
  for (const Markup& markup : overlapping(document.markup, row)) {
    copy_up_to(markup.range.start);
    if (parts_cells(markup)) cells += '\t';
    row.start = std::min(markup.range.end, row.end);
  }
  copy_up_to(row.end);
  return cells;
}

struct Column {
  std::size_t width = 0;  // In characters, a wide one counting twice.
  int numbers_over_texts = 0;
};

void measure(std::string_view cells, bool header, std::vector<Column>& columns) {
  std::size_t n = 0;
  for (const std::string_view cell : split(cells, '\t')) {
    if (n == columns.size()) columns.emplace_back();
    Column& column = columns[n++];
    std::size_t width = 0;
    for (Offset at = 0; at < cell.size();) width += next_character(cell, at) >= U'\u2E80' ? 2 : 1;
    column.width = std::max(column.width, width);
    const CellKind kind = header ? CellKind::empty : kind_of_cell(cell);
    if (kind != CellKind::empty)
      column.numbers_over_texts += kind == CellKind::number || kind == CellKind::year ? 1 : -1;
  }
}

Json table_view(const Document& document) {
  constexpr std::size_t kMeasuredRows = 1000;
  const std::size_t step = (document.blocks.size() / kMeasuredRows) + 1;
  Json view = {{"above", Json::array()}};
  Json rows = Json::array();
  std::vector<Offset> starts;
  std::vector<Column> columns;
  for (const Block& block : document.blocks) {
    const bool header = block.kind == BlockKind::table_header;
    if (!header && block.kind != BlockKind::table_row) {
      view["above"].push_back({{"text", readable_text(document, block.range)},
                               {"start", block.range.start},
                               {"end", block.range.end}});
      continue;
    }
    std::string cells = cells_of(document, block.range);
    if (rows.size() % step == 0 || std::ranges::count(cells, '\t') >= std::ssize(columns)) {
      measure(cells, header, columns);
    }
    if (header) {
      view["header"] = std::move(cells);
    } else {
      rows.push_back(std::move(cells));
      starts.push_back(block.range.start);
    }
  }
  view["columns"] = Json::array();
  for (const Column& column : columns) {
    view["columns"].push_back(
        {{"width", column.width}, {"numeric", column.numbers_over_texts > 0}});
  }
  view["starts"] = starts;
  view["rows"] = std::move(rows);
  return view;
}

Json card_view(const CanvasCard& card) {
  constexpr std::array kKinds = {"text", "file", "link", "group", "edge"};
  const JsonString& content = card.content;
  Json view = {{"kind", kKinds[std::to_underlying(card.kind)]},
               {"markdown", content.text},
               {"start", content.range.start},
               {"end", content.range.end},
               {"depth", card.groups.size()}};
  std::vector<std::array<Offset, 2>> places = {{content.range.start, 0}};
  for (const auto& [written, decoded] : content.escapes)
    places.push_back({written.end, decoded.end});
  view["places"] = places;
  if (!card.part.empty()) view["part"] = card.part;
  if (!card.color.empty()) view["color"] = card.color;
  if (card.kind == CanvasCard::Kind::edge) {
    view.update({{"from", card.from}, {"arrow", card.arrow}, {"to", card.to}});
  }
  return view;
}

}  // namespace

Json view_of(const Document& document) {
  if (document.format == Format::csv) return table_view(document);
  if (document.format == Format::org) {
    const Translation page = org_as_markdown(document);
    return {{"markdown", page.markdown}, {"places", page.places}};
  }
  if (document.format != Format::canvas) return nullptr;
  Json cards = Json::array();
  for (const CanvasCard& card : cards_of(document)) cards.push_back(card_view(card));
  return {{"cards", std::move(cards)}};
}

}  // namespace ibid
