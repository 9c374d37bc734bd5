#include "retrieval/ranking/keyword_scores.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "retrieval/ranking/occurrences.h"

namespace ibid {
namespace {

using Standing = KeywordScores::Standing;

constexpr float kSaturation = 1.2F;
constexpr float kLengthEffect = 0.75F;
constexpr float kTitleWeight = 2;
constexpr float kHeadingWeight = 1;
// A query of up to this many subjects is a look-up; a longer one is a question.
constexpr std::size_t kLookupSubjects = 3;

float saturate(float count, float length, float usual_length) {
  return count * (kSaturation + 1) /
         (count + (kSaturation * (1 - kLengthEffect + (kLengthEffect * length / usual_length))));
}

class Scorer {
 public:
  Scorer(const Snapshot& snapshot, Language language)
      : snapshot_(snapshot), language_(language), found_(snapshot.parts().size()) {
    const Snapshot::Totals& totals = snapshot.totals();
    const auto words = static_cast<float>(totals.words + 1);
    usual_passage_ = words / static_cast<float>(totals.passages + 1);
    usual_note_ = words / static_cast<float>(totals.notes + 1);
    scores_.passages.resize(snapshot.passage_slots());
    scores_.terms.resize(snapshot.passage_slots());
    scores_.notes.resize(snapshot.note_slots());
    scores_.best_passages.resize(snapshot.note_slots());
    scores_.standings.resize(snapshot.note_slots());
    for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
      if (snapshot.is_live(note)) scores_.standings[note] = Standing::ordinary;
    }
  }

  KeywordScores score(const Query& query) && {
    std::vector<std::uint32_t> sole_holders;
    for (const auto [place, term] : std::views::enumerate(query.terms)) {
      find(term);
      add_scores(term);
      const bool looked_up = query.lookup == static_cast<std::size_t>(place);
      if (query.subjects > kLookupSubjects || term.unfinished || (term.weight < 1 && !looked_up))
        continue;
      const std::vector<std::uint32_t> holders = notes_found(/*as_typed=*/true);
      if (looked_up && (term.is_phrase() || holders.size() == 1)) {
        for (const std::uint32_t note : holders) scores_.standings[note] = Standing::as_typed;
      } else if (holders.size() == 1) {
        sole_holders.push_back(holders.front());
      }
    }
    const auto best = std::ranges::max_element(scores_.notes) - scores_.notes.begin();
    if (std::ranges::contains(sole_holders, best)) scores_.standings[best] = Standing::as_typed;

    if (!query.folder.empty()) keep_within(query.folder + '/');
    if (query.within) keep_only(query.within->notes);
    for (const Term& term : query.required) require(term, query);
    for (const Term& term : query.excluded) {
      find(term, Language::english);
      for (const std::uint32_t note : notes_found(false)) {
        scores_.standings[note] = Standing::ruled_out;
      }
    }
    return std::move(scores_);
  }

 private:
  void find(const Term& term) { find(term, language_); }

  void find(const Term& term, Language language) {
    std::vector<WordForms> forms;
    forms.reserve(term.words.size());
    for (const std::string& word : term.words) forms.emplace_back(word, language, term.unfinished);
    for (auto [part, found] : std::views::zip(snapshot_.parts(), found_)) {
      find_occurrences(snapshot_, part, term, forms, found);
    }
  }

  std::vector<std::uint32_t> notes_found(bool as_typed) const {
    std::vector<std::uint32_t> notes;
    for (const Occurrence& occurrence : std::views::join(found_)) {
      if ((occurrence.as_typed || !as_typed) &&
          (notes.empty() || notes.back() != occurrence.note)) {
        notes.push_back(occurrence.note);
      }
    }
    return notes;
  }

  std::size_t count_notes_found() const {
    std::size_t count = 0;
    for (const std::vector<Occurrence>& found : found_) {
      count += found.empty() ? 0 : 1;
      for (std::size_t i = 1; i < found.size(); ++i) count += found[i].note != found[i - 1].note;
    }
    return count;
  }

  void add_to_passage(const Occurrence& where, float score) {
    float& best = scores_.best_passages[where.note];
    best = std::max(best, scores_.passages[where.passage] += score);
  }

  void add_scores(const Term& term) {
    const auto holders = static_cast<float>(count_notes_found());
    const auto notes = static_cast<float>(snapshot_.totals().notes);
    const float rarity = std::log1p((notes - holders + 0.5F) / (holders + 0.5F));
    using TermBits = KeywordScores::TermBits;
    const std::size_t place = scores_.rarities.size();
    const TermBits bit = place < std::numeric_limits<TermBits>::digits ? TermBits{1} << place : 0;
    scores_.rarities.push_back(rarity);
    const float weight = term.weight * rarity;
    for (const auto [part, found] : std::views::zip(snapshot_.parts(), found_)) {
      float in_note = 0;
      float heading = 0;
      for (std::size_t i = 0; i < found.size(); ++i) {
        const Occurrence& here = found[i];
        const float title = kTitleWeight * here.in_title;
        add_to_passage(
            here,
            weight * saturate(here.count + title + (kHeadingWeight * here.in_heading),
                              part.segment.passages()[here.passage - part.first_passage].length,
                              usual_passage_));
        scores_.terms[here.passage] |= bit;
        in_note += here.count;
        heading = std::max(heading, kHeadingWeight * here.in_heading);
        if (i + 1 < found.size() && found[i + 1].note == here.note) continue;
        const auto length = part.segment.notes()[here.note - part.first_note].length;
        scores_.notes[here.note] +=
            weight * saturate(in_note + title + heading, static_cast<float>(length), usual_note_);
        in_note = heading = 0;
      }
    }
  }

  void keep_within(std::string_view folder) {
    for (std::uint32_t note = 0; note < snapshot_.note_slots(); ++note) {
      if (!snapshot_.path(note).starts_with(folder)) scores_.standings[note] = Standing::ruled_out;
    }
  }

  void keep_only(const std::vector<std::uint32_t>& notes) {
    for (std::uint32_t note = 0; note < snapshot_.note_slots(); ++note) {
      if (!std::ranges::binary_search(notes, note)) scores_.standings[note] = Standing::ruled_out;
    }
  }

  void require(const Term& term, const Query& query) {
    find(term);
    const std::vector<std::uint32_t> holders = notes_found(/*as_typed=*/true);
    if (holders.empty() && query.subjects > query.required.size() + kLookupSubjects - 1) {
      scores_.phrase_dropped = true;
      return;
    }
    keep_only(holders);
    // The passage that is shown must be one with the phrase in it.
    const float lift = std::ranges::fold_left(scores_.rarities, 1.0F, std::plus()) * kSaturation;
    for (const Occurrence& occurrence : std::views::join(found_)) {
      if (occurrence.as_typed && occurrence.count > 0) add_to_passage(occurrence, lift);
    }
  }

  const Snapshot& snapshot_;
  const Language language_;
  float usual_passage_;
  float usual_note_;
  std::vector<std::vector<Occurrence>> found_;  // For each segment.
  KeywordScores scores_;
};

// A query of signs alone, such as "=>", has no word to look up, so the notes themselves are read.
void score_signs(const Snapshot& snapshot, std::string_view signs, KeywordScores& scores) {
  constexpr int kEnoughNotes = 200;
  int found = 0;
  for (std::uint32_t note = 0; note < snapshot.note_slots() && found < kEnoughNotes; ++note) {
    const Snapshot::Part& part = snapshot.part_of(note);
    if (!snapshot.is_live(note) || !part.segment.source(note - part.first_note).contains(signs)) {
      continue;
    }
    ++found;
    const auto stored = snapshot.read(note);
    for (const auto [i, passage] : std::views::enumerate(stored->document.passages)) {
      if (!stored->document.slice(passage.range).contains(signs)) continue;
      scores.notes[note] = scores.best_passages[note] =
          scores.passages[snapshot.passages_of(note).first + i] = 1;
    }
  }
}

}  // namespace

KeywordScores score_keywords(const Snapshot& snapshot, const Query& query, Language language) {
  KeywordScores scores = Scorer(snapshot, language).score(query);
  if (query.terms.empty() && !query.text.empty() && !query.within) {
    score_signs(snapshot, query.text, scores);
  }
  return scores;
}

}  // namespace ibid
