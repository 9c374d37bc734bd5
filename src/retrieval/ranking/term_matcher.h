#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "retrieval/query.h"
#include "retrieval/ranking/word_forms.h"

namespace ibid {

// Tells how much of a query a piece of text has, with rare words counting most.
class TermMatcher {
 public:
  using Matches = std::bitset<Query::kMaxTerms>;

  TermMatcher() = default;
  TermMatcher(const Query& query, std::span<const float> rarities, Language language);

  Matches matches(std::string_view text) const;
  // From 0 to 1.
  float share(const Matches& matches) const;
  // Whether these lack all that a follow-up names itself, when that is several things.
  bool is_only_carried(const Matches& matches) const;

 private:
  Matches own_;
  bool follows_up_ = false;
  std::vector<WordForms> forms_;
  std::vector<float> shares_;
};

}  // namespace ibid
