#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "document/document.h"

namespace ibid {

// Markdown that stands for another text.
struct Translation {
  std::string markdown;
  // Pairs of a byte of the source and its place in the Markdown, both rising. The bytes after a
  // pair are the same in both, as far as the next pair leaves room.
  std::vector<std::array<std::uint32_t, 2>> places;
};

// An Org document for drawing, without the properties of the note itself.
Translation org_as_markdown(const Document& org);

}  // namespace ibid
