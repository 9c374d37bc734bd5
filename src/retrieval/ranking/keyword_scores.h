#pragma once

#include <vector>

#include "index/snapshot.h"
#include "inference/search_model.h"
#include "retrieval/query.h"

namespace ibid {

// BM25 over title, headings and body, for each passage and for each note as a whole.
struct KeywordScores {
  enum class Standing : std::uint8_t {
    ruled_out,  // Dead, excluded, or without a required phrase.
    ordinary,
    as_typed,  // It has the identifier that was looked up, or a word that no other note has.
  };

  using TermBits = std::uint32_t;  // One for each of the query's first terms.

  std::vector<float> passages;
  std::vector<TermBits> terms;  // That each passage has.
  std::vector<float> notes;
  std::vector<float> best_passages;  // The highest of each note's.
  std::vector<Standing> standings;
  std::vector<float> rarities;  // The inverse document frequency of each of the query's terms.
  bool phrase_dropped = false;  // A question quoted something that no note has.
};

KeywordScores score_keywords(const Snapshot& snapshot, const Query& query, Language language);

}  // namespace ibid
