#include "retrieval/evidence/pinned.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

// What an excerpt's number, title and date take in a prompt.
constexpr std::size_t kLabelBytes = 60;
constexpr float kAnsweringShare = 0.4F;
constexpr float kOddsOfWords = 6;
// Less of a note than this seldom holds a whole passage.
constexpr std::size_t kLeastPart = 600;
constexpr std::size_t kMostNotices = 4;

// A word is the more telling, the fewer of these notes' passages have it.
TermMatcher matcher_for(std::span<const Pinned> pinned, const Query& query) {
  std::vector<float> rarities(query.terms.size(), 1);
  const TermMatcher plain(query, rarities, Language::many);
  std::vector<float> holders(query.terms.size());
  float passages = 0;
  for (const Pinned& one : pinned) {
    for (const Passage& passage : one.note->document.passages) {
      const auto found = plain.matches(readable_text(one.note->document, passage.range));
      for (std::size_t i = 0; i < holders.size(); ++i) holders[i] += found[i] ? 1 : 0;
      ++passages;
    }
  }
  for (auto [rarity, count] : std::views::zip(rarities, holders)) {
    rarity = std::log(2 + (passages / std::max(count, 1.0F)));
  }
  return {query, rarities, Language::many};
}

// "Summarise this" and "explain the selection" are about the note, whatever words it has.
bool names_no_subject(const Query& query) {
  static const auto requests = split(
      "summarise summarize summary explain this these it note notes file page passage selection "
      "text about what main key points",
      ' ');
  return std::ranges::all_of(query.terms, [](const Term& term) {
    return std::ranges::contains(requests, term.words.front());
  });
}

// Returns the bytes that it used.
std::size_t read_note(const Pinned& pinned, const TermMatcher& matcher, std::size_t room,
                      PinnedReading& reading) {
  const Document& document = pinned.note->document;
  std::vector<Candidate> all;
  for (const auto [i, passage] : std::views::enumerate(document.passages)) {
    Candidate candidate{{pinned.vault, pinned.note, static_cast<std::uint32_t>(i), passage.range}};
    if (passage.front_matter && is_saved_answer(document)) continue;
    candidate.share = matcher.share(matcher.matches(candidate.span.readable()));
    candidate.score = passage.front_matter ? 0.7F : 1;
    all.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(all, std::greater(), &Candidate::share);
  std::vector<Span> chosen;
  std::size_t used = 0;
  std::size_t whole = 0;
  for (Candidate& candidate : all) {
    const std::size_t size = trim(candidate.span.readable()).size() + kLabelBytes;
    const bool fits = used + size <= room;
    whole += fits ? 1 : 0;
    if (size == kLabelBytes || (!fits && !chosen.empty())) continue;
    read_sentences(candidate, matcher);
    chosen.push_back(fits ? candidate.span : excerpt_of(candidate, room));
    used += std::min(size, room);
    for (Sentence& sentence : candidate.sentences) {
      sentence.chance = candidate.score * std::exp(kOddsOfWords * sentence.score);
    }
    reading.answers = reading.answers || candidate.share >= kAnsweringShare;
    reading.candidates.push_back(std::move(candidate));
  }
  if (whole < all.size()) {
    reading.notices.push_back(
        formatted("{} is too long for the model to read whole; it read {} of {}.", document.title,
                  chosen.size(), count_of(all.size(), "passage")));
  }
  std::ranges::sort(chosen, {}, &Span::passage);
  reading.excerpts.append_range(chosen);
  return used;
}

// Attachments and the open note keep their place; of the others, the last give way.
void leave_out_last(std::vector<const Pinned*>& notes, std::size_t budget) {
  std::size_t bytes = 0;
  for (const Pinned* one : notes) bytes += one->note->document.text.size() + kLabelBytes;
  if (notes.size() <= kFewPinned || bytes <= budget) return;
  const auto others = std::ranges::stable_partition(
      notes, [](const Pinned* one) { return one->is_open || one->vault.empty(); });
  const std::size_t kept =
      std::max({budget / kLeastPart, notes.size() - others.size() + 1, kMostNotices});
  notes.resize(std::min(notes.size(), kept));
}

}  // namespace

PinnedReading read_pinned(std::span<const Pinned> pinned, const Query& query, std::size_t budget) {
  PinnedReading reading{.answers = !pinned.empty() && names_no_subject(query)};
  const TermMatcher matcher = matcher_for(pinned, query);
  std::vector<const Pinned*> notes;
  for (const Pinned& one : pinned) {
    if (!one.only_selection) notes.push_back(&one);
    if (!one.selection) continue;
    Span span = span_at(one.vault, one.note, *one.selection);
    span.range.end = span.range.start + clip(span.source(), budget * 2 / 3).size();
    if (span.range != *one.selection) {
      reading.notices.emplace_back("The selection is too long for the model; it read the start.");
    }
    budget -= span.range.size();
    reading.excerpts.push_back(span);
    reading.candidates.push_back({.span = span,
                                  .sentences = {{.range = span.range,
                                                 .text = span.readable(),
                                                 .chance = std::exp(kOddsOfWords / 2)}}});
  }
  const std::size_t given = notes.size();
  const std::size_t told = reading.notices.size();
  leave_out_last(notes, budget);
  // Short notes first, so that the long ones get what those leave over.
  std::ranges::stable_sort(notes, {},
                           [](const Pinned* one) { return one->note->document.text.size(); });
  for (std::size_t i = 0; i < notes.size(); ++i) {
    budget -= read_note(*notes[i], matcher, budget / (notes.size() - i), reading);
  }
  if (notes.size() < given || reading.notices.size() - told > kMostNotices) {
    reading.notices.resize(told);
    reading.notices.push_back(notes.size() < given
                                  ? formatted("There is room for only {} of {} notes; those that "
                                              "fit the question best were read.",
                                              notes.size(), given)
                                  : "These notes are too long to read whole; the passages that fit "
                                    "the question best were read.");
  }
  return reading;
}

}  // namespace ibid
