#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/document.h"

// JSON Canvas (jsoncanvas.org), the format of Obsidian's boards.
namespace ibid {

// A JSON string with its escapes decoded.
struct JsonString {
  std::string text;
  Range range;  // In the file, without the quotes.

  struct Escape {
    Range written;
    Range decoded;  // In `text`.
  };
  std::vector<Escape> escapes;

  // Where a byte of `text` stands in the file.
  std::uint32_t place_of(std::uint32_t offset) const;
};

struct CanvasCard {
  enum class Kind : std::uint8_t { text, file, link, group, edge };

  Kind kind = Kind::text;
  JsonString content;  // The text, path, address or label.
  std::string part;    // Of a file: a heading, or a block as "^name".
  std::string color;
  std::string from;  // Of an edge: the names of the cards at its ends.
  std::string to;
  std::string arrow;
  std::vector<std::string> groups;  // The labels of those around it, outermost first.
};

// In reading order: row by row, a group before what lies in it, and the edges last. Throws
// Fault::damaged if the text is not a canvas.
std::vector<CanvasCard> cards_of(const Document& canvas);

}  // namespace ibid
