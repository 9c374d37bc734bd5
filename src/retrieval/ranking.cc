#include "retrieval/ranking.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "index/vector_store.h"
#include "retrieval/keyword_scores.h"

namespace ibid {
namespace {

using Standing = KeywordScores::Standing;

// Keyword scores are scaled so that the best is 1; a cosine counts this many times itself.
constexpr float kMeaningWeight = 2;
// The best does not count as 1 if it has less than this much of the query: one stray word in common
// must not outweigh the meaning.
constexpr float kConvincingShare = 0.8F;
// How much of a note's keyword score is that of its best passage, and not of the whole note.
constexpr float kPassageShare = 0.5F;
// With none of the query's words, a note needs this share of the cosine that counts as related.
constexpr float kLeastRelated = 0.8F;
// Front matter repeats a note's key words, but its text is what people want to be shown.
constexpr float kFrontMatterShare = 0.7F;
// A saved answer restates other notes, under a title that is the very question.
constexpr float kSavedAnswerShare = 0.5F;
constexpr std::size_t kPassagesPerHit = 4;

float highest(std::span<const float> values, float least) {
  for (const float value : values) least = std::max(least, value);
  return least;
}

class Fusion {
 public:
  Fusion(const Snapshot& snapshot, const KeywordScores& keywords, float least_best,
         std::span<const float> cosines)
      : snapshot_(snapshot),
        keywords_(keywords),
        cosines_(cosines),
        best_passage_(highest(keywords.passages, least_best)),
        best_note_(highest(keywords.notes, least_best)),
        best_cosine_(highest(cosines, 0)) {}

  std::vector<Hit> best(std::size_t limit) const {
    std::vector<std::pair<float, std::uint32_t>> scored;
    for (const Snapshot::Part& part : snapshot_.parts()) {
      const auto rows = part.segment.notes();
      for (std::uint32_t i = 0; i < part.segment.note_count(); ++i) {
        const float score =
            note_score(part.first_note + i, part.first_passage + rows[i].first_passage,
                       rows[i + 1].first_passage - rows[i].first_passage);
        if (score <= 0) continue;
        scored.emplace_back(rows[i].saved_answer != 0 ? score * kSavedAnswerShare : score,
                            part.first_note + i);
      }
    }
    const auto end = scored.begin() + static_cast<std::ptrdiff_t>(std::min(limit, scored.size()));
    std::partial_sort(scored.begin(), end, scored.end(), [&](const auto& a, const auto& b) {
      return a.first != b.first ? a.first > b.first
                                : snapshot_.path(a.second) < snapshot_.path(b.second);
    });
    std::vector<Hit> hits;
    for (const auto& [score, note] : std::span(scored.begin(), end))
      hits.push_back(hit(note, score));
    return hits;
  }

 private:
  // Where there is no vector, the keywords speak for the meaning too.
  float fuse(float keyword, float cosine) const {
    return keyword + (kMeaningWeight * (cosine == VectorStore::kNoVector ? keyword * best_cosine_
                                                                         : std::max(cosine, 0.0F)));
  }

  float note_score(std::uint32_t note, std::uint32_t first, std::uint32_t count) const {
    const Standing standing = keywords_.standings[note];
    const bool has_words = keywords_.notes[note] > 0;
    if (standing == Standing::ruled_out || (!has_words && cosines_.empty())) return 0;
    const float cosine = cosines_.empty()
                             ? VectorStore::kNoVector
                             : highest(cosines_.subspan(first, count), VectorStore::kNoVector);
    if (!has_words) return cosine < kLeastRelated * kRelated ? 0 : fuse(0, cosine);
    const float passage = highest(std::span(keywords_.passages).subspan(first, count), 0);
    const float score = fuse((kPassageShare * passage / best_passage_) +
                                 ((1 - kPassageShare) * keywords_.notes[note] / best_note_),
                             cosine);
    return standing == Standing::as_typed ? score + fuse(1, best_cosine_) : score;
  }

  Hit hit(std::uint32_t note, float score) const {
    Hit hit{.note = snapshot_.read(note), .score = score};
    const auto [first, last] = snapshot_.passages_of(note);
    const bool as_typed = keywords_.standings[note] == Standing::as_typed;
    for (std::uint32_t passage = first; passage < last; ++passage) {
      const float keyword = keywords_.passages[passage] / best_passage_;
      const float cosine = cosines_.empty() ? VectorStore::kNoVector : cosines_[passage];
      RankedPassage ranked{passage - first, fuse(keyword, cosine)};
      if (as_typed) ranked.score += keyword * fuse(1, best_cosine_);
      if (hit.note->document.passages[ranked.index].front_matter) ranked.score *= kFrontMatterShare;
      if (cosine != VectorStore::kNoVector) ranked.cosine = cosine;
      hit.passages.push_back(ranked);
    }
    std::ranges::stable_sort(hit.passages, std::greater(), &RankedPassage::score);
    hit.passages.resize(std::min(hit.passages.size(), kPassagesPerHit));
    return hit;
  }

  const Snapshot& snapshot_;
  const KeywordScores& keywords_;
  const std::span<const float> cosines_;
  const float best_passage_;
  const float best_note_;
  const float best_cosine_;
};

void put_saved_answers_below_their_sources(std::vector<Hit>& hits) {
  for (auto answer = hits.end(); answer != hits.begin();) {
    const Document& document = (--answer)->note->document;
    if (!is_saved_answer(document) || !document.front_matter) continue;
    const auto source = std::ranges::find_last_if(answer + 1, hits.end(), [&](const Hit& hit) {
      return document.slice(*document.front_matter).contains(hit.note->path);
    });
    if (source.empty()) continue;
    answer->score = source.front().score;
    std::rotate(answer, answer + 1, source.begin() + 1);
  }
}

}  // namespace

Ranking rank(const Snapshot& snapshot, const Query& query, Language language,
             std::span<const float> cosines, std::size_t limit) {
  const KeywordScores keywords = score_keywords(snapshot, query, language);
  float least_best = 1e-9F;
  for (const auto [term, rarity] : std::views::zip(query.terms, keywords.rarities)) {
    least_best += kConvincingShare * term.weight * rarity;
  }
  std::vector<Hit> hits = Fusion(snapshot, keywords, least_best, cosines).best(limit);
  put_saved_answers_below_their_sources(hits);
  return {std::move(hits), {query, keywords.rarities, language}, keywords.phrase_dropped};
}

}  // namespace ibid
