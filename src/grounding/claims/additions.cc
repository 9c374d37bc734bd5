#include "grounding/claims/additions.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "grounding/claims/roles.h"

namespace ibid::claims {
namespace {

using Said = Alignment::Said;

constexpr std::size_t kMaxLeftOut = 24;  // Each is embedded.
constexpr std::size_t kClauseWords = 3;

bool is_word(const Term& term) { return term.kind == Term::Kind::word && !term.given; }

std::vector<Said> words_left_out(const Alignment& aligned) {
  std::vector<Said> words;
  for (const Said said : aligned.said()) {
    if (is_word(*said.term) && !aligned.is_matched(said)) words.push_back(said);
  }
  return words;
}

// "Peanuts" is no less new for being in a sentence about something else.
bool is_new(const Term& term, const Alignment& aligned, const Grounds& grounds) {
  const Said own = aligned.partner_of(term);
  return is_word(term) &&
         (!own || (term.thing && !own->given && own.sentence != grounds.nearest.front() &&
                   aligned.fit(term, own) == 0));
}

// After the same words, and before the same one or at the claim's end.
bool stands_alike(const Term& term, const Wording& claim, Said said, const Alignment& aligned) {
  const auto share_neighbour = [&](int side, int reach) {
    return std::ranges::any_of(aligned.matches_of(*(&term + side)), [&](Said other) {
      const int distance = (other->place - said->place) * side;
      return other.sentence == said.sentence && distance > 0 && distance <= reach;
    });
  };
  return term.preposition == said->preposition &&
         share_neighbour(-1, term.preposition.empty() ? 1 : 2) &&
         (&term == &claim.terms.back() || share_neighbour(1, 1));
}

}  // namespace

std::optional<NewWord> new_word_in(const Wording& claim, const Grounds& grounds) {
  const Alignment aligned(claim, grounds.nearest);
  const auto is_strange = [&](const Term& term) { return is_new(term, aligned, grounds); };
  const auto term = std::ranges::find_if(claim.terms, is_strange);
  // A subject is often reworded as its kind: "the band", "the incident".
  if (std::ranges::count_if(claim.terms, is_strange) != 1 || !term->thing ||
      term == claim.terms.begin())
    return std::nullopt;
  NewWord found{term->folded};
  Roles::Rival rival;
  const std::vector<Said> left_out = words_left_out(aligned);
  for (const Said said : left_out) {
    if (found.left_out.size() < kMaxLeftOut) found.left_out.push_back(said->folded);
    if (!said->thing || said->negated != term->negated) continue;
    if (left_out.size() > 1 && !stands_alike(*term, claim, said, aligned)) continue;
    if (const float fit = aligned.fit(*term, said); fit > rival.fit) rival = {said, fit};
  }
  if (rival.fit >= Roles::kSomeFit) {
    found.objection = Roles(claim, aligned).instead(*term, rival.said);
  } else if (term->listed && found.left_out.empty()) {
    found.objection = {formatted("the note does not say {}", term->text)};
  } else {
    return std::nullopt;
  }
  return found;
}

std::optional<Objection> invented_clause_in(const Wording& claim, const Grounds& grounds) {
  const Alignment aligned(claim, grounds.nearest);
  std::map<int, std::vector<const Term*>> clauses;
  for (const Term& term : claim.terms) {
    if (!term.given && term.kind != Term::Kind::pronoun) clauses[term.clause].push_back(&term);
  }
  const auto is_known = [&](const Term* term) {
    return aligned.partner_of(*term) ||
           std::ranges::any_of(grounds.granted.terms,
                               [&](const Term& asked) { return matches(*term, asked); });
  };
  const std::size_t least = std::max(kClauseWords, words_left_out(aligned).size() + 2);
  for (const auto& [clause, terms] : clauses) {
    if (clauses.size() > 1 && terms.size() >= least && std::ranges::none_of(terms, is_known))
      return Objection{
          formatted("the note does not say \"{} … {}\"", terms.front()->text, terms.back()->text)};
  }
  return std::nullopt;
}

}  // namespace ibid::claims
