#include "grounding/claims/reversals.h"

#include <algorithm>
#include <cstdlib>

#include "base/format.h"
#include "document/scanning.h"

namespace ibid::claims {
namespace {

using Said = Alignment::Said;
using Kind = Term::Kind;

// How many terms away a word such as "lacks" or "only" may stand in for a "not".
constexpr int kNegativeReach = 4;
constexpr float kContraryFit = 0.8F;

// The terms that one negator governs, from the first.
std::span<const Term> scope_from(const Term& head, const Wording& sentence) {
  const Term* end = &head + 1;
  const Term* const last = sentence.terms.data() + sentence.terms.size();
  while (end != last && end->negated && !end->after_negator && !end->given) ++end;
  return {&head, end};
}

bool is_near(const Term& a, const Term& b) {
  return a.clause == b.clause || std::abs(a.place - b.place) <= kNegativeReach;
}

class Reversals {
 public:
  Reversals(const Wording& claim, const Alignment& aligned) : claim_(claim), aligned_(aligned) {}

  std::optional<Objection> first() const {
    for (const Term& term : claim_.terms) {
      if (term.given || term.kind == Kind::pronoun) continue;
      if (auto found = added_negation(term)) return found;
      if (term.kind != Kind::word) continue;
      if (auto found = contrary(term)) return found;
      if (auto found = swapped_roles(term)) return found;
    }
    for (const Said said : aligned_.said()) {
      if (auto found = dropped_negation(said)) return found;
    }
    return std::nullopt;
  }

 private:
  Said partner_in_text(const Term& term) const {
    const Said said = aligned_.partner_of(term);
    return said && said->place > Term::kAside ? said : Said();
  }

  const Term* claimed_as(const Term& said) const { return aligned_.claimed_as(said); }

  // Whether the claim's negation of `scope` is this one of the note's: "nobody objected" and "they
  // did not object" put it in different places.
  bool is_moved(Said head, std::span<const Term> scope, Said anchor, bool is_plain) const {
    bool is_taken_up = false;
    for (const Term& said : scope_from(*head.term, *head.sentence)) {
      const Term* const term = claimed_as(said);
      if (term != nullptr && term->negated && (term < scope.data() || term > &scope.back()))
        return false;
      is_taken_up = is_taken_up || term != nullptr;
    }
    return is_taken_up || head->kind == Kind::pronoun ||
           (head.sentence == anchor.sentence && (!is_plain || head->clause == anchor->clause));
  }

  // "Only a month" is "not more than a month", and "open except on Sunday" is "not open on Sunday".
  bool is_a_limit(Said said, std::span<const Term> scope) const {
    if (aligned_.is_matched(said)) return false;
    if (is_one_of(said->folded, "except excluding")) {
      return said.term != &said.sentence->terms.back() && claimed_as(*(said.term + 1)) != nullptr &&
             std::ranges::none_of(claim_.terms, [](const Term& term) { return term.negative; }) &&
             !claim_.text.contains("unless");
    }
    return is_one_of(said->folded, "only last final") &&
           std::ranges::any_of(scope, [](const Term& term) {
             return is_one_of(term.folded, "more further longer later again beyond");
           });
  }

  std::optional<Objection> added_negation(const Term& head) const {
    if (!head.after_negator) return std::nullopt;
    const std::span<const Term> scope = scope_from(head, claim_);
    const auto matched = std::ranges::find_if(
        scope, [&](const Term& term) { return partner_in_text(term).term != nullptr; });
    Said anchor = matched == scope.end() ? Said() : partner_in_text(*matched);
    // "Is not barred from bidding" says the opposite of "may not bid".
    const auto is_denied = [](Said said) { return is_denial(said->folded); };
    if (anchor && is_denial(head.folded) && !aligned_.partner_of(head) && anchor->negated &&
        std::ranges::none_of(aligned_.said(), is_denied)) {
      return Objection{formatted("the note has a \"not\" with \"{}\"", anchor->text),
                       anchor.sentence};
    }
    if (anchor && anchor->negated) return std::nullopt;
    // A heading such as "Not doing" negates all that is under it.
    const auto is_under_negation = [&](Said said) { return said->given && said->negated; };
    if (!anchor) {
      for (const Term& before : claim_.terms) {
        if (&before < &head && before.clause == head.clause && partner_in_text(before))
          anchor = partner_in_text(before);
      }
      if (head.kind != Kind::word) return std::nullopt;
      if (!anchor) return std::nullopt;
    }
    const bool is_plain = static_cast<bool>(partner_in_text(head));
    for (const Said said : aligned_.said()) {
      if (said->after_negator && !said->given &&
          is_denial(said->folded) == is_denial(head.folded) &&
          is_moved(said, scope, anchor, is_plain))
        return std::nullopt;
      if (said.sentence != anchor.sentence) continue;
      if (is_under_negation(said) || is_a_limit(said, scope)) return std::nullopt;
      if (!said->negated && std::ranges::any_of(scope.first(std::min<std::size_t>(scope.size(), 3)),
                                                [&](const Term& term) {
                                                  return are_contrary(term, *said.term) &&
                                                         !aligned_.is_matched(said);
                                                })) {
        return std::nullopt;
      }
      // If the note has the negated word itself, only a close neighbour can turn it round.
      const int distance = anchor->place - said->place;
      const bool is_close =
          is_plain ? distance >= -1 && distance <= 3 : std::abs(distance) <= kNegativeReach;
      if (said->negative && is_close && !is_denial(head.folded) && !aligned_.is_matched(said))
        return std::nullopt;
    }
    return Objection{formatted("the note has no \"not\" with \"{}\"", head.text), anchor.sentence};
  }

  std::optional<Objection> dropped_negation(Said head) const {
    if (!head->after_negator || head->given || head->kind == Kind::pronoun) return std::nullopt;
    // Two in one clause cancel out, and one that has only moved is for added_negation() to judge.
    const auto is_head = [](const Term& term) { return term.after_negator && !term.given; };
    const std::vector<Term>& terms = head.sentence->terms;
    const auto in_clause = std::ranges::count_if(
        terms, [&](const Term& term) { return is_head(term) && term.clause == head->clause; });
    const auto claimed = std::ranges::count_if(claim_.terms, is_head);
    if ((in_clause > 1 && claimed == 0) || claimed >= std::ranges::count_if(terms, is_head))
      return std::nullopt;
    const std::span<const Term> scope = scope_from(*head.term, *head.sentence);
    const Term* anchor = claimed_as(*head.term);
    if (anchor == nullptr) {
      // The negated word may have been reworded, between neighbours that were not.
      const Term* const before =
          head.term == head.sentence->terms.data() ? nullptr : claimed_as(*(head.term - 1));
      for (const Term& said : scope.first(std::min<std::size_t>(scope.size(), 3))) {
        if (anchor == nullptr) anchor = claimed_as(said);
      }
      if (anchor == nullptr || before == nullptr || before->clause != anchor->clause ||
          before > anchor)
        return std::nullopt;
    } else if (aligned_.fit(*anchor, head) < kContraryFit / 2) {
      return std::nullopt;
    }
    for (const Term& term : claim_.terms) {
      if (term.given) continue;
      const Said partner = aligned_.partner_of(term);
      if (term.negated && (&term == anchor || term.clause == anchor->clause || !partner))
        return std::nullopt;
      if (partner) continue;
      if (term.negative && is_near(term, *anchor)) return std::nullopt;
      if (std::ranges::any_of(scope, [&](const Term& said) { return are_contrary(term, said); }))
        return std::nullopt;
    }
    return Objection{formatted("the note has a \"not\" with \"{}\"", head->text), head.sentence};
  }

  // The nearest terms of the claim on one side that the sentence has, lie on its other side there.
  bool crosses(const Term& term, Said said, int direction) const {
    for (const Term& other : claim_.terms) {
      const int distance = (other.place - term.place) * direction;
      const Said partner = partner_in_text(other);
      if (distance < 1 || distance > 2 || partner.sentence != said.sentence) continue;
      if ((partner->place - said->place) * direction > 0) return false;
    }
    return true;
  }

  std::optional<Objection> contrary(const Term& term) const {
    const Said own = partner_in_text(term);
    float best_fit = kContraryFit + (own ? 1.5F * aligned_.fit(term, own) : 0);
    Said best;
    for (const Said said : aligned_.said()) {
      if (said->given || said->kind != Kind::word || !are_contrary(term, *said.term)) continue;
      if (const float fit = aligned_.fit(term, said); fit >= best_fit) best = said, best_fit = fit;
    }
    if (!best || best->negated != term.negated) return std::nullopt;
    const Term* const other = claimed_as(*best.term);
    if (other != nullptr && aligned_.fit(*other, best) >= best_fit) return std::nullopt;
    // "A is before B" is "B is after A", and "A sold it to B" is "B bought it from A".
    const auto than = std::ranges::find(&term, claim_.terms.data() + claim_.terms.size(), "than",
                                        &Term::preposition);
    if (than != claim_.terms.data() + claim_.terms.size() && partner_in_text(*than) &&
        partner_in_text(*than)->preposition != "than" &&
        std::ranges::contains(best.sentence->terms, "than", &Term::preposition)) {
      return std::nullopt;
    }
    if (crosses(term, best, 1) && crosses(term, best, -1)) return std::nullopt;
    return Objection{formatted("the note says \"{}\", not \"{}\"", best->text, term.text),
                     best.sentence};
  }

  std::optional<Objection> swapped_roles(const Term& verb) const {
    const Said said = partner_in_text(verb);
    if (!said || said->root != verb.root || said->given || is_mutual(verb.root) || verb.listed ||
        said->listed || &verb == claim_.terms.data() || &verb == &claim_.terms.back() ||
        said.term == &said.sentence->terms.back()) {
      return std::nullopt;
    }
    const Term& subject = *(&verb - 1);
    const Term& object = *(&verb + 1);
    const Term& their_object = *(said.term + 1);
    const bool same_voice = verb.passive == said->passive;
    if (subject.given || object.given || object.listed || their_object.listed ||
        subject.clause != object.clause || verb.preposition != said->preposition ||
        (same_voice ? object.preposition != their_object.preposition || verb.folded != said->folded
                    : !(verb.passive ? their_object : object).preposition.empty())) {
      return std::nullopt;
    }
    // Whether the note has the term only on that side of the verb, and close to it.
    const auto lies = [&](const Term& term, int direction) {
      bool close = false;
      for (const Said match : aligned_.matches_of(term)) {
        if (match.sentence != said.sentence) continue;
        // In "reports to: Nora" the subject is the note's title.
        if (match->given) {
          close = close || (direction < 0 && said->place == 0);
          continue;
        }
        const int distance = (match->place - said->place) * direction;
        if (distance < 0 && distance >= -3) return false;
        close = close || (distance > 0 && distance <= 3 && match->clause == said->clause);
      }
      return close;
    };
    // The words before and after may be ones that both sides share, as in "the billing API".
    const auto any_lies = [&](int side, int direction) {
      return std::ranges::any_of(claim_.terms, [&](const Term& term) {
        return term.place == verb.place + side && lies(term, direction);
      });
    };
    const int turn = same_voice ? 1 : -1;
    if (!any_lies(-1, turn) || !any_lies(1, -turn)) return std::nullopt;
    return Objection{
        formatted("the note has the two sides of \"{}\" the other way round", verb.text),
        said.sentence};
  }

  const Wording& claim_;
  const Alignment& aligned_;
};

}  // namespace

std::optional<Objection> reversal_in(const Wording& claim, const Alignment& aligned) {
  return Reversals(claim, aligned).first();
}

}  // namespace ibid::claims
