#pragma once

#include <span>
#include <vector>

#include "grounding/claims/wording.h"

namespace ibid::claims {

// Which term of the notes' sentences each term of a claim stands for. There is no parser: a term's
// role is the company that it keeps.
class Alignment {
 public:
  struct Said {
    const Term* term = nullptr;
    const Wording* sentence = nullptr;

    const Term* operator->() const { return term; }
    explicit operator bool() const { return term != nullptr; }
  };

  // Both must outlive it.
  Alignment(const Wording& claim, std::span<const Wording* const> sentences);

  // Every term of the sentences, in order.
  std::span<const Said> said() const { return said_; }
  // The terms that match this one of the claim, and the one among them that fits best.
  std::span<const Said> matches_of(const Term& claimed) const { return matches_[index(claimed)]; }
  Said partner_of(const Term& claimed) const { return partners_[index(claimed)]; }
  // Whether some term of the claim matches it, and which one has it as its partner.
  bool is_matched(Said said) const;
  const Term* claimed_as(const Term& said) const;

  enum class Sides { any, same };
  // How well `said` would stand where `claimed` does: about 1 for each next neighbour that they
  // share, less for those further off, and a half for the same preposition. `apart` is a
  // neighbour to leave out.
  float fit(const Term& claimed, Said said, Sides sides = Sides::any,
            const Term* apart = nullptr) const;

 private:
  std::size_t index(const Term& claimed) const { return &claimed - claim_.terms.data(); }
  float name_shared(const Term& claimed, Said said) const;

  const Wording& claim_;
  std::vector<Said> said_;
  std::vector<std::vector<Said>> matches_;
  std::vector<Said> partners_;
};

}  // namespace ibid::claims
