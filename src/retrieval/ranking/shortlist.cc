#include "retrieval/ranking/shortlist.h"

#include <algorithm>
#include <array>

#include "index/vector_store.h"

namespace ibid {
namespace {

using Standing = KeywordScores::Standing;

// Keyword scores are scaled so that the best is 1; a cosine counts this many times itself. The
// model for many languages was trained on paraphrases, not on questions, and is trusted less.
constexpr float kEnglishMeaningWeight = 2;
constexpr float kManyMeaningWeight = 1;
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
// For a passage with what a filter asked for, whose words are no longer among the terms.
constexpr float kFilterPlaceScore = 0.25F;
constexpr std::size_t kPassagesPerHit = 4;
constexpr float kLeastScore = 1e-6F;

float highest(std::span<const float> values, float least) {
  // In lanes, which the compiler turns into SIMD; one running maximum it may not reorder.
  std::array<float, 16> lanes{};
  if (values.size() >= 4 * lanes.size()) {
    lanes.fill(least);
    for (; values.size() >= lanes.size(); values = values.subspan(lanes.size())) {
      for (std::size_t i = 0; i < lanes.size(); ++i) {
        lanes[i] = values[i] > lanes[i] ? values[i] : lanes[i];
      }
    }
    least = std::ranges::max(lanes);
  }
  for (const float value : values) least = std::max(least, value);
  return least;
}

}  // namespace

Shortlist::Shortlist(const Snapshot& snapshot, const Query& query, Language language,
                     const KeywordScores& keywords, std::span<const float> cosines,
                     std::size_t size)
    : snapshot_(snapshot),
      query_(query),
      keywords_(keywords),
      cosines_(cosines),
      meaning_weight_(language == Language::many ? kManyMeaningWeight : kEnglishMeaningWeight),
      best_cosine_(highest(cosines, 0)) {
  float least_best = 1e-9F;
  for (std::size_t i = 0; i < query.terms.size(); ++i) {
    least_best += kConvincingShare * query.terms[i].weight * keywords.rarities[i];
  }
  best_passage_ = highest(keywords.best_passages, least_best);
  best_note_ = highest(keywords.notes, least_best);

  const float least = query.within && query.within->is_the_answer ? kLeastScore : 0;
  std::vector<std::pair<float, std::uint32_t>> scored;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const std::uint32_t end = part.first_note + part.segment.note_count();
    for (std::uint32_t note = part.first_note; note < end; ++note) {
      if (keywords.standings[note] == Standing::ruled_out) continue;
      const float score = std::max(fused_score(part, note), least);
      if (score > 0) scored.emplace_back(score, note);
    }
  }
  const auto end = scored.begin() + static_cast<std::ptrdiff_t>(std::min(size, scored.size()));
  std::partial_sort(scored.begin(), end, scored.end(), [&](const auto& a, const auto& b) {
    return precedes({a.second, a.first}, {b.second, b.first});
  });
  for (const auto& [score, note] : std::span(scored.begin(), end))
    entries_.push_back({note, score});
}

bool Shortlist::precedes(const Entry& a, const Entry& b) const {
  return a.score != b.score ? a.score > b.score : snapshot_.path(a.note) < snapshot_.path(b.note);
}

// Where there is no vector, the keywords speak for the meaning too.
float Shortlist::fuse(float keyword, float cosine) const {
  return keyword + (meaning_weight_ * (cosine == VectorStore::kNoVector ? keyword * best_cosine_
                                                                        : std::max(cosine, 0.0F)));
}

float Shortlist::fused_score(const Snapshot::Part& part, std::uint32_t note) const {
  const bool has_words = keywords_.notes[note] > 0;
  if (!has_words && cosines_.empty()) return 0;
  const auto rows = part.segment.notes().subspan(note - part.first_note);
  float cosine = VectorStore::kNoVector;
  if (!cosines_.empty()) {
    const auto own = cosines_.subspan(part.first_passage + rows[0].first_passage,
                                      rows[1].first_passage - rows[0].first_passage);
    cosine = own.front() == VectorStore::kNotCompared ? 0 : highest(own, cosine);
  }
  if (!has_words && cosine < kLeastRelated * kRelated) return 0;
  float score = fuse((kPassageShare * keywords_.best_passages[note] / best_passage_) +
                         ((1 - kPassageShare) * keywords_.notes[note] / best_note_),
                     cosine);
  if (keywords_.standings[note] == Standing::as_typed) score += fuse(1, best_cosine_);
  return rows[0].saved_answer != 0 ? score * kSavedAnswerShare : score;
}

float Shortlist::score_of(std::uint32_t note) const {
  const auto entry = std::ranges::find(entries_, note, &Entry::note);
  return entry != entries_.end() ? entry->score : fused_score(snapshot_.part_of(note), note);
}

void Shortlist::set_score(std::uint32_t note, float score, std::string_view via) {
  Entry entry{note, score, std::string(via)};
  if (const auto old = std::ranges::find(entries_, note, &Entry::note); old != entries_.end()) {
    if (via.empty()) entry.via = old->via;
    entries_.erase(old);
  }
  const auto place = std::ranges::find_if(entries_, [&](auto& e) { return precedes(entry, e); });
  entries_.insert(place, std::move(entry));
}

Hit& Shortlist::read(std::uint32_t note) {
  if (const auto known = read_.find(note); known != read_.end()) return known->second;
  Hit hit{.note = snapshot_.read(note), .score = fused_score(snapshot_.part_of(note), note)};
  const auto [first, last] = snapshot_.passages_of(note);
  const bool as_typed = keywords_.standings[note] == Standing::as_typed;
  const Document& document = hit.note->document;
  std::vector<std::uint32_t> places;
  if (query_.within && query_.within->places) places = query_.within->places(document);
  std::ranges::sort(places);
  for (std::uint32_t passage = first; passage < last; ++passage) {
    const float keyword = keywords_.passages[passage] / best_passage_;
    const float cosine = cosines_.empty() ? VectorStore::kNoVector : cosines_[passage];
    RankedPassage ranked{passage - first, std::max(fuse(keyword, cosine), kLeastScore)};
    if (as_typed) ranked.score += keyword * fuse(1, best_cosine_);
    const Range range = document.passages[ranked.index].range;
    const auto place = std::ranges::lower_bound(places, range.start);
    if (place != places.end() && *place < range.end) ranked.score += kFilterPlaceScore;
    if (document.passages[ranked.index].front_matter) ranked.score *= kFrontMatterShare;
    if (cosine > VectorStore::kNoVector) ranked.cosine = cosine;
    hit.passages.push_back(ranked);
  }
  std::ranges::stable_sort(hit.passages, std::greater(), &RankedPassage::score);
  hit.passages.resize(std::min(hit.passages.size(), kPassagesPerHit));
  return read_[note] = std::move(hit);
}

std::vector<Hit> Shortlist::hits(std::size_t limit) && {
  std::vector<Hit> hits;
  for (Entry& entry : std::span(entries_).first(std::min(limit, entries_.size()))) {
    Hit& hit = hits.emplace_back(std::move(read(entry.note)));
    // Passages rise and fall with their note, to stay comparable across notes.
    for (RankedPassage& passage : hit.passages) {
      passage.score = std::max(passage.score + (entry.score - hit.score), kLeastScore);
    }
    hit.score = entry.score;
    hit.via = std::move(entry.via);
  }
  return hits;
}

}  // namespace ibid
