#pragma once

#include <optional>
#include <span>
#include <string>

#include "grounding/claims/wording.h"

namespace ibid::claims {

struct Grounds {
  std::span<const Wording* const> nearest;  // The sentences that say most of it, best first.
  std::span<const Wording* const> all;      // Every sentence of the sources in question.
  const Wording& granted;                   // The question and today's date.
};

struct Objection {
  std::string reason;                // For the user: "the note says 45 minutes, not 30 minutes".
  const Wording* against = nullptr;  // The sentence that says otherwise, if one does.
};

// What speaks against a claim: a value, name or quotation that is not in the sentences or belongs
// to something else there, a negation on one side only, an opposite, or swapped roles.
std::optional<Objection> objection_to(const Wording& claim, const Grounds& grounds);

// Whether two texts are in languages so different that only values can be compared.
bool is_translation(const Wording& claim, const Wording& said);

}  // namespace ibid::claims
