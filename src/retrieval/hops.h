#pragma once

#include "retrieval/shortlist.h"

namespace ibid {

// Lifts the notes that a question needs beside its first hits: those that it names, those that the
// hits link to, name or are named by, and those that share a rare name with a hit and have what
// the hit lacks of the question. The first hit stays first.
void follow_hops(const Snapshot& snapshot, const Query& query, const KeywordScores& keywords,
                 const TermMatcher& matcher, Shortlist& shortlist);

}  // namespace ibid
