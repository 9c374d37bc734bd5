#include "retrieval/snippet.h"

#include "retrieval/candidate.h"

namespace ibid {

Span snippet(Span passage, const TermMatcher& matcher) {
  constexpr std::size_t kWantedBytes = 200;
  Candidate candidate{std::move(passage)};
  read_sentences(candidate, matcher);
  return excerpt_of(candidate, kWantedBytes);
}

}  // namespace ibid
