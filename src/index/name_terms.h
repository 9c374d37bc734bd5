#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

// Each name of a note is a term of its first passage, so that the notes which a text names are
// found without a pass over all titles. The key is the mark, then each folded word and a space.
namespace ibid {

// No word of a text or a query starts with it.
inline constexpr char kNameMark = '\x1e';
inline constexpr std::size_t kMaxNameWords = 12;

// Empty for a name with no words, or too many.
std::string name_key(std::string_view name);
// Of the name that a path, or a link's target, ends in.
std::string file_name_key(std::string_view path);

// "Mercury" for "Mercury (planet)", and "Paris" for "Paris, Texas".
std::string_view without_qualifier(std::string_view title);

// For the title with and without its qualifier, the aliases and the file's name.
std::vector<std::string> name_keys(std::string_view path, const Document& document);

}  // namespace ibid
