#pragma once

#include <optional>
#include <string>
#include <vector>

#include "retrieval/span.h"
#include "retrieval/term_matcher.h"

namespace ibid {

struct Sentence {
  Range range;
  std::string text;
  float score = 0;
};

// A passage that may become evidence.
struct Candidate {
  Span span;
  float score = 0;
  std::optional<float> cosine;
  float share = 0;  // Of the question's words, in the passage with its title and headings.
  std::vector<Sentence> sentences;
  bool only_carried = false;  // See TermMatcher.
};

// An image or an embedded note says nothing as text.
bool is_only_an_embed(const Document& document, Range range);

// Sets `share`, and `sentences` to at least one.
void read_sentences(Candidate& candidate, const TermMatcher& matcher);

// The best sentence, grown towards its better neighbour for as long as it fits in `room` bytes.
Span excerpt_of(const Candidate& candidate, std::size_t room);

}  // namespace ibid
