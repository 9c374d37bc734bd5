#pragma once

#include "grounding/claims/alignment.h"
#include "grounding/claims/objections.h"

namespace ibid::claims {

// Asks whether a name or value of a claim stands where the note has another.
class Roles {
 public:
  using Said = Alignment::Said;
  struct Rival {
    Said said;
    float fit = 0;
  };

  // Fits, as Alignment::fit() counts them: a neighbour at some distance, and a next one.
  static constexpr float kSomeFit = 0.45F;
  static constexpr float kTightFit = 1.0F;

  // Both must outlive it.
  Roles(const Wording& claim, const Alignment& aligned) : claim_(claim), aligned_(aligned) {}

  // What the note has in the term's place, and the claim has nowhere.
  Rival rival_of(const Term& term, Alignment::Sides sides) const;
  // Whether the term, which the note has at `own` with that fit, belongs to something else there.
  bool is_displaced(const Term& term, Said own, float fit, const Rival& rival) const;
  Objection instead(const Term& term, Said rival) const;

  // The note's own words on both sides, and something else between them.
  std::optional<Objection> to_substitute(const Term& term) const;
  // Two values or names, each where the note has the other. The term must have a partner.
  std::optional<Objection> to_swap(const Term& term) const;

 private:
  bool is_taken(Said said) const;
  bool is_second_use(const Term& term, Said own) const;
  int run_beside(const Term& term, Said said, int direction) const;

  const Wording& claim_;
  const Alignment& aligned_;
};

// All the words of the name that the term is in, and the same as text.
std::span<const Term> whole(const Term& term, const Wording& sentence);
std::string written(const Term& term, const Wording& sentence);
// "P." or "Tom" for a given name.
bool is_short_form(const Term& a, const Term& b);

}  // namespace ibid::claims
