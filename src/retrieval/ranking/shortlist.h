#pragma once

#include <map>
#include <span>
#include <vector>

#include "retrieval/ranking/keyword_scores.h"
#include "retrieval/ranking/ranking.h"

namespace ibid {

// The best notes for a query by words and meaning together, which later steps put in a better
// order. A note is read only when it is asked for. All that is given must outlive it.
class Shortlist {
 public:
  struct Entry {
    std::uint32_t note;
    float score;
    std::string via;  // See Hit.
  };

  Shortlist(const Snapshot& snapshot, const Query& query, Language language,
            const KeywordScores& keywords, std::span<const float> cosines, std::size_t size);

  // Best first.
  const std::vector<Entry>& entries() const { return entries_; }
  // Of any note, listed or not.
  float score_of(std::uint32_t note) const;
  // Lists the note if it is not yet.
  void set_score(std::uint32_t note, float score, std::string_view via = {});

  // With the scores that words and meaning gave it.
  Hit& read(std::uint32_t note);
  std::vector<Hit> hits(std::size_t limit) &&;

 private:
  float fuse(float keyword, float cosine) const;
  float fused_score(const Snapshot::Part& part, std::uint32_t note) const;
  bool precedes(const Entry& a, const Entry& b) const;

  const Snapshot& snapshot_;
  const Query& query_;
  const KeywordScores& keywords_;
  const std::span<const float> cosines_;
  const float meaning_weight_;
  const float best_cosine_;
  float best_passage_;
  float best_note_;
  std::vector<Entry> entries_;
  std::map<std::uint32_t, Hit> read_;
};

}  // namespace ibid
