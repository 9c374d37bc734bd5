#include "insight/topics/note_words.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <cmath>

#include "base/clock.h"
#include "base/text.h"
#include "index/stem.h"

namespace ibid {
namespace {

constexpr std::size_t kWordsOfNote = 32;
constexpr std::size_t kNotesOfWord = 100;
constexpr float kHeadingWeight = 0.5F;
constexpr float kTitleWeight = 2;

// Or daily notes would be grouped by their month.
bool is_part_of_date(std::string_view word) {
  static const auto list = split(
      "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july "
      "august september october november december monday tuesday wednesday thursday friday "
      "saturday sunday",
      ' ');
  static const tsl::robin_set<std::string_view> words(list.begin(), list.end());
  return words.contains(word);
}

// No number, single letter or character, function word, or term that is no word.
bool can_tell(std::string_view word) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return word.size() <= 60 && std::ranges::count_if(word, starts_character) >= 2 &&
         !is_digit(word.front()) && !is_english_function_word(word) &&
         !is_other_function_word(word) && !is_part_of_date(word);
}

// The words of one segment, in the order of their stems.
struct Cursor {
  const Snapshot::Part* part;
  std::uint32_t term;
  std::uint32_t end;
  std::string_view key;

  std::string_view stem() const { return key.substr(0, key.find('\x01')); }
  bool next() {
    if (term == end) return false;
    key = part->segment.key(term++);
    return true;
  }
};

class UseCounter {
 public:
  explicit UseCounter(const std::vector<bool>& counted)
      : counted_(counted), tallies_(counted.size()) {}

  void add(const Snapshot::Part& part, std::uint32_t term) {
    const auto passages = part.segment.passages();
    for (Postings postings = part.segment.postings(term); postings.next();) {
      const std::uint32_t note = part.first_note + passages[postings.passage()].note;
      if (!counted_[note]) continue;
      Tally& tally = tallies_[note];
      if (!std::exchange(tally.seen, true)) notes_.push_back(note);
      tally.count += postings.count();
      tally.in_title |= postings.in_title();
      tally.in_heading |= postings.in_heading();
    }
  }

  std::span<const WordUse> take() {
    uses_.clear();
    for (const std::uint32_t note : notes_) {
      const Tally tally = std::exchange(tallies_[note], {});
      const auto count = static_cast<float>(tally.count);
      uses_.push_back({note, (3 * count / (count + 3)) + (tally.in_title ? kTitleWeight : 0) +
                                 (tally.in_heading ? kHeadingWeight : 0)});
    }
    notes_.clear();
    return uses_;
  }

 private:
  struct Tally {
    std::uint32_t count = 0;
    bool seen = false;
    bool in_title = false;
    bool in_heading = false;
  };

  const std::vector<bool>& counted_;
  std::vector<Tally> tallies_;
  std::vector<std::uint32_t> notes_;
  std::vector<WordUse> uses_;
};

}  // namespace

void each_stem(const Snapshot& snapshot, const std::vector<bool>& counted, const Monitor& monitor,
               const std::function<void(std::string_view, std::span<const WordUse>)>& visit) {
  constexpr std::size_t kWorkBetweenReports = 20'000;
  std::vector<Cursor> cursors;
  std::size_t total = 0;
  for (const Snapshot::Part& part : snapshot.parts()) {
    const auto [first, end] = part.segment.terms_starting("");
    if (Cursor cursor{&part, first, end}; cursor.next()) cursors.push_back(cursor);
    total += end - first;
  }
  std::ranges::make_heap(cursors, std::greater(), &Cursor::key);
  UseCounter counter(counted);
  for (std::size_t done = 0, work = 0; !cursors.empty();) {
    const std::string_view stem = cursors.front().stem();
    for (; !cursors.empty() && cursors.front().stem() == stem; ++done, work += 10) {
      std::ranges::pop_heap(cursors, std::greater(), &Cursor::key);
      Cursor& cursor = cursors.back();
      const bool is_word = !stem.empty() && static_cast<unsigned char>(stem.front()) > ' ';
      if (is_word && can_tell(word_of_key(cursor.key))) counter.add(*cursor.part, cursor.term - 1);
      if (cursor.next()) {
        std::ranges::push_heap(cursors, std::greater(), &Cursor::key);
      } else {
        cursors.pop_back();
      }
    }
    const auto uses = counter.take();
    if (uses.size() >= 2) visit(stem, uses);
    work += uses.size();
    if (work < kWorkBetweenReports) continue;
    work = 0;
    check_stop(monitor.stop);
    monitor.report({.done = done, .total = total});
  }
}

void NoteWords::keep_heaviest(std::vector<Weighted>& heap, std::size_t count, Weighted candidate) {
  if (heap.size() == count) {
    if (candidate.weight <= heap.front().weight) return;
    std::ranges::pop_heap(heap, std::greater());
    heap.pop_back();
  }
  heap.push_back(candidate);
  std::ranges::push_heap(heap, std::greater());
}

NoteWords::NoteWords(const Snapshot& snapshot, const std::vector<bool>& counted,
                     const Monitor& monitor)
    : words_of_(counted.size()), sums_(counted.size()) {
  const auto notes = static_cast<float>(std::ranges::count(counted, true));
  std::uint32_t word = 0;
  each_stem(snapshot, counted, monitor, [&](std::string_view, std::span<const WordUse> uses) {
    // The 2 keeps a word of two or three notes from outweighing the subject.
    const float rarity = std::log((notes + 2.5F) / (static_cast<float>(uses.size()) + 2));
    for (const WordUse& use : uses) {
      keep_heaviest(words_of_[use.note], kWordsOfNote, {use.weight * rarity, word});
    }
    ++word;
  });
  notes_of_.resize(word);
  for (std::uint32_t note = 0; note < words_of_.size(); ++note) {
    // So that a stub is not the very same as each note with its one word.
    float square = 4;
    for (const Weighted& one : words_of_[note]) square += one.weight * one.weight;
    for (Weighted& one : words_of_[note]) {
      one.weight /= std::sqrt(square);
      keep_heaviest(notes_of_[one.number], kNotesOfWord, {one.weight, note});
    }
  }
}

std::vector<NearNote> NoteWords::nearest(std::uint32_t note, std::size_t count) {
  for (const Weighted& word : words_of_[note]) {
    for (const Weighted& other : notes_of_[word.number]) {
      sums_[other.number] += word.weight * other.weight;
    }
  }
  std::vector<NearNote> nearest;
  for (const Weighted& word : words_of_[note]) {
    for (const Weighted& other : notes_of_[word.number]) {
      const float sum = std::exchange(sums_[other.number], 0);
      if (sum > 0 && other.number != note) keep_if_near(nearest, count, {other.number, sum});
    }
  }
  return nearest;
}

}  // namespace ibid
