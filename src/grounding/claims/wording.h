#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grounding/claims/lexicon.h"
#include "grounding/claims/values.h"

namespace ibid::claims {

// A word that carries meaning, a word of a name, or a value.
struct Term {
  enum class Kind : std::uint8_t { word, name, value, pronoun };
  // The place of what stands outside the sentence, such as its note's title.
  static constexpr int kAside = -1000;

  Kind kind = Kind::word;
  std::string text;  // As written.
  std::string folded;
  std::string root;
  std::span<const Sense> senses;
  Value value;
  std::string initials;     // Of the name that it is in, if that has several words.
  std::string preposition;  // The one that leads to it.
  int place = 0;            // Counts terms; the words of one name share theirs.
  int clause = 0;
  bool maybe_name = false;    // It has a capital where any word would.
  bool bare_subject = false;  // And it stands where a name would.
  bool negated = false;
  bool after_negator = false;  // The first of a negated run.
  bool negative = false;       // See implies_negation().
  bool listed = false;         // Only a comma, "and" or "or" parts it from the term before.
  bool passive = false;        // "By" follows.
  bool thing = false;          // It stands where a noun would.
  bool given = false;          // From a header, a title or the question: it is not asserted.
};

// A sentence, list item or table row, as the claim check reads it.
struct Wording {
  std::string text;
  std::string context;  // What it is read under.
  std::vector<Term> terms;
  Language language = Language::unknown;
};

// `language` is that of the text around it, for a sentence too short to tell.
Wording read_wording(std::string_view text, Language language = {});
// Cells are parted by "|". Each is read after its column's name.
Wording read_row(std::string_view row, std::string_view header, Language language = {});
// Adds what the wording is read under.
void add_context(Wording& wording, const Wording& context);

// Whether the two say the same thing, or `claimed` follows from `said`.
bool matches(const Term& claimed, const Term& said);
// "Approved" and "rejected", "paid" and "unpaid", "red" and "green".
bool are_contrary(const Term& a, const Term& b);

}  // namespace ibid::claims
