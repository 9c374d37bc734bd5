#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibid {

struct DiffPiece {
  enum class Op { same, removed, added };

  Op op;
  std::string text;

  bool operator==(const DiffPiece&) const = default;
};

std::string_view name_of(DiffPiece::Op op);

// Without what is added, the pieces spell `before`; without what is removed, `after`. Line ends are
// LF in both.
std::vector<DiffPiece> word_diff(std::string_view before, std::string_view after);

// The length of the word, the run of spaces or the single sign that `text` starts with. In scripts
// that are written without spaces, each character is a word.
std::size_t token_length(std::string_view text);

}  // namespace ibid
