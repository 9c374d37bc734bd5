#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// What the claim check knows about words. All of them are folded (see fold()).
namespace ibid::claims {

// Words on one side of a scale mean much the same, and those on different sides exclude each other.
struct Sense {
  std::uint16_t scale;
  std::uint16_t side;
};

// The stem, also of an irregular form such as "won".
std::string root_of(std::string_view word);
std::span<const Sense> senses_of(const std::string& root);

enum class WordClass : std::uint8_t {
  content,
  filler,       // Articles, auxiliaries, and talk of the notes themselves.
  preposition,  // Says what part the next word plays.
  conjunction,  // Starts a clause.
  pronoun,      // May stand for a name.
  negator,
};

WordClass class_of_word(std::string_view word, bool english);

// "Lacks", "unpaid", "only": another wording of it may well have a "not".
bool implies_negation(std::string_view word);
// "Lacks" and "unpaid", but not "only": with a "not" it makes a yes.
bool is_denial(std::string_view word);
// "Researchers", "Initially": a capital at the start of a sentence does not make it a name.
bool looks_ordinary(std::string_view word);
// "Paid" and "unpaid".
bool is_negated_form(std::string_view word, std::string_view of);
// "Italian" and "Italy".
bool is_adjective_of(std::string_view word, std::string_view place);
// "Marries", "borders": it holds both ways.
bool is_mutual(const std::string& root);

}  // namespace ibid::claims
