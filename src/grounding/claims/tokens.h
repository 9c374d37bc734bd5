#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ibid::claims {

// A word, a run of digits with its separators, or one other character.
struct Token {
  enum class Kind : std::uint8_t { word, digits, mark };

  Kind kind;
  std::string_view text;
  std::string folded;
  bool attached = false;  // No space stands before it.
  bool capital = false;
};

// Unlike Words, it keeps the capitals and punctuation by which names, numbers and clauses are
// told. The tokens point into `text`.
std::vector<Token> tokens_of(std::string_view text, bool english);

// Texts of different languages share few words, however alike their meaning.
enum class Language : std::uint8_t { unknown, english, other_latin, other_script };
Language language_of(std::string_view text);

}  // namespace ibid::claims
