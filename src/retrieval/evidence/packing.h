#pragma once

#include <vector>

#include "retrieval/evidence/candidate.h"
#include "retrieval/evidence/intent.h"

namespace ibid {

// How much may be read.
struct Allowance {
  std::size_t bytes;    // Never more, unless the best sentence alone is longer.
  std::size_t letters;  // What is worth the wait; see letters_in().
  float least_worth;    // Of a sentence of usual length.
};

// A text's length, as that of English which says as much.
std::size_t letters_in(std::string_view text);

// Sets each sentence's worth: its own chance, and some of that of the sentences which lead to it,
// in its passage or from another note.
void spread_worth(std::vector<Candidate>& candidates, const Intent& intent);

// The sentences that are worth most for their length, each with those that it leans on. Neighbours
// are one excerpt.
std::vector<Span> pack_sentences(const std::vector<Candidate>& candidates, Allowance allowance);

// The passages that are worth most, whole.
std::vector<Span> pack_passages(const std::vector<Candidate>& candidates, std::size_t count,
                                std::size_t bytes);

// Puts the excerpts of each note together and in its order, where the first of them stood.
// Those that overlap become one.
void group_by_note(std::vector<Span>& excerpts);
bool overlap(const Span& a, const Span& b);

// Equal for two sentences that say the same.
std::string statement_key(const Candidate& candidate, const Sentence& sentence);

}  // namespace ibid
