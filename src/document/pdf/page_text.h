#pragma once

#include <string>
#include <string_view>

// What the layout of a page needs to know about its words' characters.
namespace ibid {

// With ligatures and other forms of glyphs as their letters, and without control characters.
std::string plain_letters(std::string_view word);
// For a word whose characters are in the order in which they stand, from left to right.
std::string in_logical_order(std::string_view word);

enum class Direction { neutral, left_to_right, right_to_left };
Direction direction_of(std::string_view word);

char32_t first_character(std::string_view text);
char32_t last_character(std::string_view text);
// Of a script that puts no spaces between words.
bool is_unspaced(char32_t character);
bool has_letter(std::string_view text);
bool starts_in_lower_case(std::string_view text);
bool ends_sentence(std::string_view text);

bool is_bullet(std::string_view word);
// "2.", "b)", "(iv)", "[12]", "3.1".
bool is_item_label(std::string_view word);

}  // namespace ibid
