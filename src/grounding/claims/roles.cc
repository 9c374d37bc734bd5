#include "grounding/claims/roles.h"

#include <algorithm>
#include <cstdlib>

#include "base/format.h"
#include "base/text.h"

namespace ibid::claims {
namespace {

using Said = Alignment::Said;
using Kind = Term::Kind;

// By how much a rival must fit better, and two terms must fit better once swapped.
constexpr float kLead = 0.45F;
constexpr float kSwapGain = 1.2F;
// In terms: how much of the note's wording frames a substitute, and how far a neighbour may be.
constexpr int kFrame = 3;
constexpr int kNeighbours = 5;

bool could_replace(const Term& term, const Term& said) {
  if (said.given) return false;
  if (term.kind == Kind::value)
    return said.kind == Kind::value && are_comparable(term.value, said.value);
  return said.kind == Kind::name || (term.kind == Kind::name && said.maybe_name);
}

// Whether the claim's name or value is this one, or a short form of it.
bool says_the_same(const Term& term, Said said) {
  return std::ranges::any_of(whole(*said.term, *said.sentence),
                             [&](const Term& word) { return matches(term, word); });
}

bool in_one_list(Said a, Said b) {
  if (a.sentence != b.sentence) return false;
  const auto [first, last] = std::minmax(a.term, b.term);
  const bool first_is_item = std::any_of(first + 1, last + 1, [&](const Term& term) {
    return term.listed && term.place <= first->place + 2;
  });
  const auto words =
      std::count_if(first + 1, last, [](const Term& term) { return term.kind == Kind::word; });
  return first_is_item && last->listed && 3 * words <= last->place - first->place;
}

}  // namespace

std::span<const Term> whole(const Term& term, const Wording& sentence) {
  const Term* first = &term;
  const Term* end = first + 1;
  if (term.kind == Kind::value) return {first, end};
  const std::span<const Term> terms = sentence.terms;
  while (first != terms.data() && (first - 1)->place == term.place) --first;
  while (end != terms.data() + terms.size() && end->place == term.place) ++end;
  return {first, end};
}

std::string written(const Term& term, const Wording& sentence) {
  std::vector<std::string> words;
  for (const Term& word : whole(term, sentence)) words.push_back(word.text);
  return join(words, " ");
}

bool is_short_form(const Term& a, const Term& b) {
  return a.kind != Kind::value && a.folded[0] == b.folded[0] &&
         std::min(a.folded.size(), b.folded.size()) <= 4 && !is_digit(a.folded.back());
}

Objection Roles::instead(const Term& term, Said rival) const {
  return {formatted("the note says {}, not {}", written(*rival.term, *rival.sentence),
                    written(term, claim_)),
          rival.sentence};
}

bool Roles::is_taken(Said said) const {
  const std::span<const Term> words = whole(*said.term, *said.sentence);
  const auto is_matched = [&](const Term& word) {
    return aligned_.is_matched({&word, said.sentence});
  };
  if (std::ranges::all_of(words, is_matched)) return true;
  return std::ranges::any_of(words, [&](const Term& word) {
    const Term* const claimed = aligned_.claimed_as(word);
    return claimed != nullptr && (claimed->kind != Kind::word || claimed->maybe_name ||
                                  said->place == said.sentence->terms[0].place);
  });
}

Roles::Rival Roles::rival_of(const Term& term, Alignment::Sides sides) const {
  Rival best;
  for (const Said said : aligned_.said()) {
    if (!could_replace(term, *said.term) || is_taken(said) || says_the_same(term, said)) continue;
    const float fit = aligned_.fit(term, said, sides);
    if (fit > best.fit) best = {said, fit};
  }
  return best;
}

// How many terms in a row the two have alike on one side. An end that they share counts as one.
int Roles::run_beside(const Term& term, Said said, int direction) const {
  const auto edge = [&](const Term& one, const Wording& wording) {
    const std::span<const Term> words = whole(one, wording);
    return (direction < 0 ? words.data() : &words.back()) - wording.terms.data();
  };
  const auto at = [](const Wording& wording, std::ptrdiff_t index) -> const Term* {
    const bool is_in =
        index >= 0 && index < std::ssize(wording.terms) && !wording.terms[index].given;
    return is_in ? &wording.terms[index] : nullptr;
  };
  for (int run = 0; run < kFrame; ++run) {
    const Term* const ours = at(claim_, edge(term, claim_) + (direction * (run + 1)));
    const Term* const theirs =
        at(*said.sentence, edge(*said.term, *said.sentence) + (direction * (run + 1)));
    if (ours == nullptr || theirs == nullptr) return run + (ours == theirs ? 1 : 0);
    if (ours->root != theirs->root && !matches(*ours, *theirs)) return run;
  }
  return kFrame;
}

std::optional<Objection> Roles::to_substitute(const Term& term) const {
  const auto is_within = [](std::span<const Term> part, std::span<const Term> full) {
    return std::ranges::all_of(part, [&](const Term& word) {
      return std::ranges::any_of(full, [&](const Term& other) {
        return matches(word, other) || is_short_form(word, other);
      });
    });
  };
  const std::span<const Term> ours = whole(term, claim_);
  Said other;
  for (const Said said : aligned_.said()) {
    const bool same_voice = (term.preposition == "by") == (said->preposition == "by");
    if (!could_replace(term, *said.term) || !same_voice) continue;
    const int before = run_beside(term, said, -1);
    const int after = run_beside(term, said, 1);
    if (before == 0 || after == 0 || before + after <= kFrame) continue;
    const std::span<const Term> theirs = whole(*said.term, *said.sentence);
    if (is_within(ours, theirs) || (term.kind != Kind::value && is_within(theirs, ours)))
      return std::nullopt;
    other = said;
  }
  return other ? std::optional(instead(term, other)) : std::nullopt;
}

std::optional<Objection> Roles::to_swap(const Term& term) const {
  const Said own = aligned_.partner_of(term);
  for (const Term& other : claim_.terms) {
    const Said theirs = aligned_.partner_of(other);
    if (!theirs || other.given || other.place == term.place || theirs->place == own->place ||
        own->given || !could_replace(term, *theirs.term) || matches(term, *theirs.term) ||
        in_one_list(own, theirs)) {
      continue;
    }
    const auto gain = [&](const Term& one, Said from, Said to, const Term& apart) {
      return aligned_.fit(one, to, Alignment::Sides::any, &apart) -
             aligned_.fit(one, from, Alignment::Sides::any, &apart);
    };
    const float ours = gain(term, own, theirs, other);
    const float others = gain(other, theirs, own, term);
    const bool from_and_to = term.kind == Kind::value && own.sentence == theirs.sentence &&
                             other.preposition == "to" && own->preposition == "to" &&
                             term.preposition != "to" && term.preposition == theirs->preposition;
    if (from_and_to || (std::min(ours, others) > kSwapGain / 4 && ours + others > kSwapGain)) {
      return Objection{formatted("the note has {} and {} the other way round",
                                 written(term, claim_), written(other, claim_)),
                       theirs.sentence};
    }
  }
  return std::nullopt;
}

// Whether another term of the claim has a better right to the same word of the note.
bool Roles::is_second_use(const Term& term, Said own) const {
  return std::ranges::any_of(claim_.terms, [&](const Term& other) {
    return !other.given && other.place != term.place &&
           aligned_.partner_of(other).term == own.term &&
           aligned_.fit(other, own) > aligned_.fit(term, own);
  });
}

bool Roles::is_displaced(const Term& term, Said own, float fit, const Rival& rival) const {
  if (!own || own->given) return rival.fit >= kTightFit && rival.fit > fit;
  if (is_second_use(term, own)) return rival.fit >= kSomeFit && rival.fit > fit;
  if (own.sentence == rival.said.sentence) {
    // The note's own subject is often left out.
    if (term.kind != Kind::value && own.sentence->context.contains(rival.said->text)) return false;
    return rival.fit >= kTightFit && rival.fit > fit + kLead && !in_one_list(own, rival.said);
  }
  int only_own = 0;
  int only_rival = 0;
  for (const Term& other : claim_.terms) {
    if (other.place == term.place ||
        (other.place > Term::kAside && std::abs(other.place - term.place) > kNeighbours))
      continue;
    const auto in = [&](Said said) {
      return std::ranges::contains(aligned_.matches_of(other), said.sentence, &Said::sentence);
    };
    if (in(own) != in(rival.said)) ++(in(own) ? only_own : only_rival);
  }
  return only_rival > only_own && rival.fit >= kSomeFit &&
         rival.fit > fit + (only_own == 0 ? -0.01F : kLead);
}

}  // namespace ibid::claims
