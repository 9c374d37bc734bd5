#include "retrieval/ranking/snippet.h"

#include <algorithm>
#include <tuple>

#include "retrieval/evidence/candidate.h"

namespace ibid {

Span snippet(Span passage, const TermMatcher& matcher) {
  constexpr std::size_t kWantedBytes = 200;
  Candidate candidate{std::move(passage)};
  read_sentences(candidate, matcher);
  // Code is shown only if it has more of the words than the prose, and never beside it.
  std::vector<Sentence>& all = candidate.sentences;
  const auto best = std::ranges::max_element(all, {}, [](const Sentence& one) {
    return std::tuple(!one.is_drawn, one.score, !one.is_code);
  });
  const auto differs = [code = best->is_code](const Sentence& one) {
    return one.is_code != code || one.is_drawn;
  };
  const auto first = std::find_if(std::reverse_iterator(best), all.rend(), differs).base();
  all = std::vector(first, std::find_if(best + 1, all.end(), differs));
  return excerpt_of(candidate, kWantedBytes);
}

}  // namespace ibid
