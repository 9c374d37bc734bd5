#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// A page as words with places, which is all that a PDF or a scan gives.
namespace ibid {

// From the top left corner.
struct Box {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  float centre() const { return (left + right) / 2; }
  float middle() const { return (top + bottom) / 2; }
  bool shares_width_with(const Box& other) const {
    return left < other.right && other.left < right;
  }
  Box around(const Box& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

struct PageWord {
  std::string text;  // In logical order.
  Box box;           // In points, with the page turned so that the word is upright.
  Box place;         // In fractions of the page as it is shown.
  float size = 0;    // Of its font.
  bool bold = false;
  bool monospaced = false;
  std::uint8_t turns = 0;  // Clockwise quarter turns of its line.
};

struct Page {
  float width = 0;  // In points, as it is shown.
  float height = 0;
  bool recognised = false;  // Its words were read from a picture.
  std::vector<PageWord> words;
};

// Takes words whose `box` is on the page as shown, and sets their `turns` and `place`. Each of
// `lines` is in the order of writing, but for right-to-left text.
void add_lines(Page& page, std::span<std::vector<PageWord>> lines);

}  // namespace ibid
