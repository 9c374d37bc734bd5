#include "grounding/claims/alignment.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ibid::claims {
namespace {

constexpr float kOtherSide = 0.6F;
constexpr float kSamePreposition = 0.5F;
constexpr float kAsideNearness = 0.3F;
// Neighbours further off in the claim say too little to be worth the time.
constexpr int kReach = 10;

bool is_aside(const Term& term) { return term.place <= Term::kAside; }

float nearness(const Term& a, const Term& b) {
  if (is_aside(a) || is_aside(b)) return kAsideNearness;
  const int distance = std::abs(a.place - b.place) + (a.clause == b.clause ? 0 : 1);
  return 2.0F / static_cast<float>(1 + distance);
}

}  // namespace

Alignment::Alignment(const Wording& claim, std::span<const Wording* const> sentences)
    : claim_(claim) {
  for (const Wording* sentence : sentences) {
    for (const Term& term : sentence->terms) said_.push_back({&term, sentence});
  }
  // A text that repeats one word would otherwise take cubic time.
  constexpr std::size_t kMaxMatches = 12;
  for (const Term& claimed : claim.terms) {
    std::vector<Said>& found = matches_.emplace_back();
    for (const Said said : said_) {
      if (found.size() < kMaxMatches && matches(claimed, *said.term)) found.push_back(said);
    }
  }
  for (const Term& claimed : claim.terms) {
    const auto found = matches_of(claimed);
    const auto best = std::ranges::max_element(found, {}, [&](Said said) {
      return fit(claimed, said) + (said->root == claimed.root ? 0.5F : 0) +
             name_shared(claimed, said) - (is_aside(*said.term) ? 1.0F : 0);
    });
    partners_.push_back(best == found.end() ? Said() : *best);
  }
}

// How many other words of the claim's name are in the same name here.
float Alignment::name_shared(const Term& claimed, Said said) const {
  return static_cast<float>(std::ranges::count_if(claim_.terms, [&](const Term& word) {
    return &word != &claimed && word.place == claimed.place && !word.given &&
           std::ranges::any_of(matches_of(word), [&](Said other) {
             return other.sentence == said.sentence && other->place == said->place;
           });
  }));
}

bool Alignment::is_matched(Said said) const {
  return std::ranges::any_of(claim_.terms, [&](const Term& claimed) {
    return !claimed.given && std::ranges::contains(matches_of(claimed), said.term, &Said::term);
  });
}

const Term* Alignment::claimed_as(const Term& said) const {
  const auto found = std::ranges::find_if(claim_.terms, [&](const Term& term) {
    return !term.given && partner_of(term).term == &said;
  });
  return found == claim_.terms.end() ? nullptr : &*found;
}

float Alignment::fit(const Term& claimed, Said said, Sides sides, const Term* apart) const {
  float total = 0;
  float at_place = 0;  // The words of one name count once.
  int place = 0;
  for (const Term& neighbour : claim_.terms) {
    if (std::exchange(place, neighbour.place) != neighbour.place)
      total += std::exchange(at_place, 0);
    if (neighbour.place == claimed.place || (apart != nullptr && neighbour.place == apart->place))
      continue;
    if (!is_aside(neighbour) && std::abs(neighbour.place - claimed.place) > kReach) continue;
    for (const Said other : matches_of(neighbour)) {
      if (other.sentence != said.sentence || other->place == said->place) continue;
      const bool same_order = (neighbour.place < claimed.place) == (other->place < said->place);
      const bool same_side = same_order == (neighbour.passive == other->passive) &&
                             !is_aside(neighbour) && !is_aside(*other.term);
      if (!same_side && sides == Sides::same) continue;
      const float near = nearness(claimed, neighbour) * nearness(*said.term, *other.term);
      // Where the order has to be the same, far neighbours would add up to a false fit.
      at_place = std::max(at_place, sides == Sides::same ? near * std::sqrt(near)
                                    : same_side          ? near
                                                         : near * kOtherSide);
    }
  }
  total += at_place;
  const bool same_preposition =
      !claimed.preposition.empty() && claimed.preposition == said->preposition;
  return total + (same_preposition && total > 0 ? kSamePreposition : 0);
}

}  // namespace ibid::claims
