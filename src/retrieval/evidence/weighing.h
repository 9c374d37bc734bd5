#pragma once

#include <vector>

#include "retrieval/evidence/candidate.h"
#include "retrieval/evidence/evidence.h"
#include "retrieval/evidence/intent.h"

namespace ibid {

// Relevances at which a sentence surely answers, probably does, may do, and probably does not.
inline constexpr float kClearAnswer = 7;
inline constexpr float kPlainAnswer = 4;
inline constexpr float kAnswer = 1;
inline constexpr float kNoAnswer = -5;

// A short question with one name at most has little by which to tell sentences apart.
bool says_little(const Query& query, const Intent& intent);

struct Weighed {
  // Likeliest first. Empty if nothing in any vault is near the question.
  std::vector<Candidate> candidates;
  bool loose = false;  // They are near, but only just.
};

// Gives each of the best passages, and each of their sentences, its chance of holding the answer.
// Pinned notes are left out. The models read a bounded amount of text, whatever the notes' size.
Weighed weigh(const EvidenceRequest& request, const Intent& intent);

}  // namespace ibid
