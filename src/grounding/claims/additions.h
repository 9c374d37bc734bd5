#pragma once

#include <vector>

#include "grounding/claims/objections.h"

// Ordinary words that a claim has and the notes do not.
namespace ibid::claims {

struct NewWord {
  std::string word;
  std::vector<std::string> left_out;  // The note's words that it may only be rewording.
  Objection objection;                // If it is not.
};

// The one thing that a claim puts in place of the note's, or adds to a list. Nothing for a claim
// that is worded freely, where most new words are harmless.
std::optional<NewWord> new_word_in(const Wording& claim, const Grounds& grounds);

// A whole clause of new words, where the note has too little left that it could be rewording.
std::optional<Objection> invented_clause_in(const Wording& claim, const Grounds& grounds);

}  // namespace ibid::claims
