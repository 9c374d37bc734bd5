#pragma once

#include <string>
#include <vector>

#include "document/document.h"
#include "tools/tool.h"

namespace ibid {

inline constexpr Parameter kLines{"lines", "Such as 20-60"};

// A text's lines, numbered from 1. The text must outlive it.
class LineTable {
 public:
  explicit LineTable(const Document& document);

  std::size_t count() const { return starts_.size(); }
  std::size_t line_of(std::uint32_t offset) const;

  // Of "20-60", "20-" or "20"; all of the text for "". A start such as "20:500" is that many bytes
  // into its line. Throws Fault::usage.
  Range range_of(std::string_view lines) const;

  struct Piece {
    Range range;
    std::string remark;  // Which lines it has and how to go on; empty for the whole text.
  };
  // As many whole lines of `wanted` as fit, or else a part of the first. See shown_part().
  Piece piece_of(Range wanted, std::size_t room) const;

 private:
  std::string_view text_;
  std::uint32_t first_shown_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace ibid
