#pragma once

#include "retrieval/ranking/shortlist.h"

namespace ibid {

// Lifts the notes that a question needs beside its first hits: those that it names, those that the
// hits link to, name or are named by, and those that share a rare name with a hit and have what
// the hit lacks of the question. The first hit stays first. With `only_direct`, the last two
// kinds are left out: a statement has no unknown part that another note could supply.
void follow_hops(const Snapshot& snapshot, const Query& query, const KeywordScores& keywords,
                 const TermMatcher& matcher, Shortlist& shortlist, bool only_direct);

}  // namespace ibid
