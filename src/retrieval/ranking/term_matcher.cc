#include "retrieval/ranking/term_matcher.h"

#include <ranges>

#include "index/stem.h"
#include "index/words.h"

namespace ibid {

TermMatcher::TermMatcher(const Query& query, std::span<const float> rarities, Language language) {
  float total = 0;
  for (const auto [term, rarity] : std::views::zip(query.terms, rarities)) {
    own_[forms_.size()] = !term.carried && !term.is_phrase();
    follows_up_ = follows_up_ || term.carried;
    forms_.emplace_back(term.words.front(), language, term.unfinished);
    // The words of a phrase are terms too.
    total += shares_.emplace_back(term.is_phrase() ? 0 : term.weight * rarity);
  }
  for (float& share : shares_) share = total > 0 ? share / total : 0;
}

TermMatcher::Matches TermMatcher::matches(std::string_view text) const {
  Matches found;
  const Words words(text);
  for (const Word& word : words) {
    const std::string key = term_key(words.text(word));
    for (std::size_t i = 0; i < forms_.size(); ++i) {
      if (shares_[i] > 0 && forms_[i].weight_of(key) > 0) found.set(i);
    }
  }
  return found;
}

bool TermMatcher::is_only_carried(const Matches& matches) const {
  return follows_up_ && own_.count() > 1 && (matches & own_).none();
}

float TermMatcher::share(const Matches& matches) const {
  float share = 0;
  for (std::size_t i = 0; i < shares_.size(); ++i) share += matches[i] ? shares_[i] : 0;
  return share;
}

}  // namespace ibid
