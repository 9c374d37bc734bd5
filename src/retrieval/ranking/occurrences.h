#pragma once

#include <vector>

#include "index/snapshot.h"
#include "retrieval/query.h"
#include "retrieval/ranking/word_forms.h"

namespace ibid {

// A term in one passage. Numbers are the snapshot's.
struct Occurrence {
  std::uint32_t note;
  std::uint32_t passage;
  float count;     // In the body; other forms of the word count less.
  float in_title;  // From 0 to 1, likewise.
  float in_heading;
  bool as_typed;
};

// In the live notes of one segment, in the order of its passages. Replaces what `found` held.
void find_occurrences(const Snapshot& snapshot, const Snapshot::Part& part, const Term& term,
                      const std::vector<WordForms>& forms, std::vector<Occurrence>& found);

}  // namespace ibid
