#pragma once

#include <string>
#include <string_view>

namespace ibid {

// What the forms of a folded word share: Porter's stem in Latin script, and the word without its
// usual endings in Cyrillic and Arabic. It depends on the word alone, so one vault can mix
// languages.
std::string stem(std::string_view word);

// What the index files a word under: its stem, a separator that sorts first, then the word. The
// forms of a word are thus neighbours, and one list serves exact, stemmed and same-start matching.
std::string term_key(std::string_view word);
std::string_view word_of_key(std::string_view key);

// Words such as "the" and "what", which say little about the subject.
bool is_english_function_word(std::string_view word);
// The commonest such words of other European languages that are not also English.
bool is_other_function_word(std::string_view word);

}  // namespace ibid
