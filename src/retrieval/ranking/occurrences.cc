#include "retrieval/ranking/occurrences.h"

#include <algorithm>

namespace ibid {
namespace {

void add(const Snapshot& snapshot, const Snapshot::Part& part, Occurrence occurrence,
         std::vector<Occurrence>& found) {
  occurrence.note = part.first_note + part.segment.passages()[occurrence.passage].note;
  occurrence.passage += part.first_passage;
  if (snapshot.is_live(occurrence.note)) found.push_back(occurrence);
}

// Makes one occurrence of those of several forms in one passage.
void join_forms(std::vector<Occurrence>& found) {
  std::size_t kept = 0;
  for (const Occurrence& next : found) {
    if (kept == 0 || found[kept - 1].passage != next.passage) {
      found[kept++] = next;
      continue;
    }
    Occurrence& same = found[kept - 1];
    same.count += next.count;
    same.in_title = std::max(same.in_title, next.in_title);
    same.in_heading = std::max(same.in_heading, next.in_heading);
    same.as_typed = same.as_typed || next.as_typed;
  }
  found.resize(kept);
}

void find_word(const Snapshot& snapshot, const Snapshot::Part& part, const WordForms& forms,
               std::vector<Occurrence>& found) {
  const auto [first, last] = part.segment.terms_starting(forms.key_start());
  std::vector<std::ptrdiff_t> runs = {0};
  const auto merge_last_runs = [&] {
    const auto middle = runs.end() - 2;
    std::ranges::inplace_merge(found.begin() + middle[-1], found.begin() + *middle, found.end(), {},
                               &Occurrence::passage);
    runs.erase(middle);
  };
  for (std::uint32_t term = first; term < last; ++term) {
    const float weight = forms.weight_of(part.segment.key(term));
    if (weight == 0) continue;
    for (Postings postings = part.segment.postings(term); postings.next();) {
      add(snapshot, part,
          {.passage = postings.passage(),
           .count = weight * static_cast<float>(postings.count()),
           .in_title = postings.in_title() ? weight : 0,
           .in_heading = postings.in_heading() ? weight : 0,
           .as_typed = weight == 1},
          found);
    }
    runs.push_back(std::ssize(found));
    // Merging runs of like size keeps a word with many forms at n log n.
    while (runs.size() > 2 &&
           2 * (runs.end()[-1] - runs.end()[-2]) >= runs.end()[-2] - runs.end()[-3]) {
      merge_last_runs();
    }
  }
  while (runs.size() > 2) merge_last_runs();
  if (last - first > 1) join_forms(found);
}

// Moves every list on to the first passage that they all have.
bool align(std::vector<Postings>& lists) {
  std::uint32_t wanted = lists.front().passage();
  for (std::size_t agreed = 0, i = 0; agreed < lists.size(); i = (i + 1) % lists.size()) {
    while (lists[i].passage() < wanted) {
      if (!lists[i].next()) return false;
    }
    agreed = lists[i].passage() == wanted ? agreed + 1 : 1;
    wanted = lists[i].passage();
  }
  return true;
}

void find_phrase(const Snapshot& snapshot, const Snapshot::Part& part,
                 const std::vector<WordForms>& words, std::vector<Occurrence>& found) {
  std::vector<Postings> lists;
  for (const WordForms& word : words) {
    const auto [first, last] = part.segment.terms_starting(word.exact_key());
    if (first == last || part.segment.key(first) != word.exact_key()) return;
    if (!lists.emplace_back(part.segment.postings(first)).next()) return;
  }
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> positions;
  while (align(lists)) {
    lists.front().take_positions(starts);
    for (std::uint32_t i = 1; i < lists.size() && !starts.empty(); ++i) {
      lists[i].take_positions(positions);
      std::erase_if(starts, [&](std::uint32_t start) {
        return !std::ranges::binary_search(positions, start + i);
      });
    }
    if (!starts.empty()) {
      add(snapshot, part,
          {.passage = lists.front().passage(),
           .count = static_cast<float>(starts.size()),
           .in_title = std::ranges::all_of(lists, &Postings::in_title) ? 1.0F : 0.0F,
           .in_heading = std::ranges::all_of(lists, &Postings::in_heading) ? 1.0F : 0.0F,
           .as_typed = true},
          found);
    }
    if (!lists.front().next()) return;
  }
}

}  // namespace

void find_occurrences(const Snapshot& snapshot, const Snapshot::Part& part, const Term& term,
                      const std::vector<WordForms>& forms, std::vector<Occurrence>& found) {
  found.clear();
  if (term.is_phrase()) {
    find_phrase(snapshot, part, forms, found);
  } else {
    find_word(snapshot, part, forms.front(), found);
  }
}

}  // namespace ibid
