#pragma once

#include <optional>
#include <string>
#include <vector>

#include "retrieval/ranking/term_matcher.h"
#include "retrieval/span.h"

namespace ibid {

// A sentence, list item, table row, property or run of code.
struct Sentence {
  Range range;
  std::string text;
  float score = 0;  // By the question's words alone.
  TermMatcher::Matches matches;
  // The earlier one without which it cannot be read: a lead-in, or what its pronoun refers to.
  std::optional<std::size_t> leans_on;
  bool passes_filter = false;  // See NoteSet::places.
  bool is_code = false;
  bool is_drawn = false;  // Code that a reader sees as a diagram or a query's results, not as text.
  std::size_t introduces = 0;  // How many of the next ones complete it: a list, an answer.
  std::optional<float> relevance;
  std::optional<float> cosine;
  float chance = 0;  // That it answers the question by itself.
  float worth = 0;   // The chance that a reader needs it, also as a step to the answer.
};

// A passage that may become evidence.
struct Candidate {
  Span span;
  float score = 0;
  std::optional<float> cosine;
  float share = 0;  // Of the question's words, in the passage with its title and headings.
  std::vector<Sentence> sentences;
  std::optional<float> relevance;
  std::string via;               // See Hit.
  TermMatcher::Matches around;   // In its title and headings.
  TermMatcher::Matches matches;  // In those or in its text.
  const TermMatcher* matcher = nullptr;
  float chance = 0;  // That it holds the answer.
};

// A number, in digits or in an English word.
bool has_figure(const Sentence& sentence);

// Part of a list, or a row of a table.
bool is_item(const Block& block);

// An image or an embedded note says nothing as text.
bool is_only_an_embed(const Document& document, Range range);

// Sets `share`, the matches, and `sentences` to at least one. Keeps the matcher's address.
void read_sentences(Candidate& candidate, const TermMatcher& matcher);

// Marks the sentences that hold any of these bytes, which are in rising order. One in a heading
// counts for all below it.
void mark_places(Candidate& candidate, std::span<const std::uint32_t> places);
// Empty unless the query has a filter that tells them.
std::vector<std::uint32_t> places_in(const Document& document, const Query& query);

// The sentences from `first` to `last`. Several items of a list all keep their markers.
Span span_of(const Candidate& candidate, std::size_t first, std::size_t last);

// The sentence as it is quoted: with what it introduces, and with what its pronoun refers to if
// that is close and short.
Span quote_of(const Candidate& candidate, std::size_t sentence);

// The best sentence, grown towards its better neighbour for as long as it fits in `room` bytes.
Span excerpt_of(const Candidate& candidate, std::size_t room);

// The words that carry the text's meaning, stemmed, each followed by a space. Texts that differ
// only in case, punctuation, endings or words such as "the" give the same.
std::string gist_of(std::string_view text);

}  // namespace ibid
