#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "index/snapshot.h"
#include "inference/search_model.h"
#include "retrieval/ranking/keyword_scores.h"
#include "retrieval/ranking/term_matcher.h"

namespace ibid {

// Models spread their cosines differently, so all that is called a cosine on this floor has been
// stretched to one scale, on which a passage is probably about a question from here up to 1.
inline constexpr float kRelated = 0.25F;
constexpr float on_common_scale(float cosine, float related_from) {
  return std::max(-1.0F,
                  kRelated + ((cosine - related_from) * (1 - kRelated) / (1 - related_from)));
}

// How well each text answers the question, as a cross-encoder's logit: about -11 for nothing in
// common, and above 0 for an answer. Empty if there is no reranker.
using Relevance = std::function<std::vector<float>(std::span<const std::string> texts)>;

struct RankedPassage {
  std::uint32_t index;  // Among the document's passages.
  float score;          // Comparable across notes.
  std::optional<float> cosine;
  std::optional<float> relevance;  // See Relevance; only for those that were reranked.
};

struct Hit {
  std::shared_ptr<const Note> note;
  float score = 0;
  std::vector<RankedPassage> passages;  // The best few, best first; never empty.
  std::string via;  // The path of the hit that links to this one or names it, if that lifted it.

  const Passage& best_passage() const { return note->document.passages[passages.front().index]; }
};

struct Ranking {
  std::vector<Hit> hits;  // Best first.
  TermMatcher matcher;
  bool phrase_dropped = false;
};

// The notes that are best by their words alone.
std::vector<std::uint32_t> leading_notes(const Snapshot& snapshot, const Query& query,
                                         Language language, const KeywordScores& keywords,
                                         std::size_t count);

// Fuses BM25 with a cosine for each passage of the snapshot, if given. Passages that have no vector
// yet are not held back for it. For a question, close rivals of the first hit are then reranked,
// and hops are followed. The order depends only on the notes, not on how the index came to hold
// them, unless the machine is so busy that reranking is cut short.
Ranking rank(const Snapshot& snapshot, const Query& query, Language language,
             const KeywordScores& keywords, std::span<const float> cosines, std::size_t limit,
             const Relevance& relevance = {});

}  // namespace ibid
