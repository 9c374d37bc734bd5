#pragma once

#include "retrieval/evidence/candidate.h"
#include "retrieval/evidence/evidence.h"

namespace ibid {

// So many are always read, each at least in part.
inline constexpr std::size_t kFewPinned = 8;

struct PinnedReading {
  std::vector<Span> excerpts;         // Selections first, then each note in its own order.
  std::vector<Candidate> candidates;  // To quote from.
  bool answers = false;               // They have much of the question, or it names no subject.
  std::vector<std::string> notices;
};

// All of the notes if they fit in `budget` bytes. Otherwise each gets a fair part, filled with the
// passages that fit the question best and then with its opening, and a notice says so. Of so many
// notes that a fair part would be useless, only the first are read.
PinnedReading read_pinned(std::span<const Pinned> pinned, const Query& query, std::size_t budget);

}  // namespace ibid
