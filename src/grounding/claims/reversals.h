#pragma once

#include "grounding/claims/alignment.h"
#include "grounding/claims/objections.h"

namespace ibid::claims {

// Finds where a claim has the note's words and the opposite meaning: a negation on one side only,
// a contrary word, or subject and object swapped.
std::optional<Objection> reversal_in(const Wording& claim, const Alignment& aligned);

}  // namespace ibid::claims
