#include "retrieval/filters/facets.h"

#include <bit>
#include <set>

#include "base/text.h"
#include "index/fact_terms.h"
#include "index/link_terms.h"
#include "retrieval/ranking/occurrences.h"

namespace ibid {
namespace {

NoteMask notes_with_days(const Snapshot& snapshot, DateRange range, bool only_own) {
  const std::string first = date_text(range.first);
  const std::string last = date_text(range.last);
  const std::string common(first.begin(), std::ranges::mismatch(first, last).in1);
  NoteMask notes(snapshot);
  each_fact(snapshot, facts_start_like(FactKind::date, common), [&](const StoredFact& day) {
    if (day.name < first || day.name > last || (only_own && day.value != kOwnDate)) return;
    day.each_note([&](std::uint32_t note) { notes.add(note); });
  });
  return notes;
}

// How the links to the person's own note start in the index.
std::set<std::string> link_starts(const Person& person) {
  std::set<std::string> starts;
  if (person.path.empty()) return starts;
  starts.insert(link_key_start(person.path));
  for (const std::string& spelling : person.spellings) starts.insert(link_key_start(spelling));
  return starts;
}

std::vector<Range> in_order(std::vector<Range> places) {
  std::ranges::sort(places, {}, &Range::start);
  return places;
}

}  // namespace

NoteMask::NoteMask(const NoteSet& set) : NoteMask(*set.snapshot) {
  for (const std::uint32_t note : set.notes) add(note);
}

NoteMask NoteMask::of_folder(const Snapshot& snapshot, std::string_view folder) {
  std::string start(folder);
  if (!start.empty() && !start.ends_with('/')) start += '/';
  NoteMask notes(snapshot);
  for (std::uint32_t note = 0; note < snapshot.note_slots(); ++note) {
    if (snapshot.is_live(note) && (start.empty() || snapshot.path(note).starts_with(start))) {
      notes.add(note);
    }
  }
  return notes;
}

std::size_t NoteMask::count() const {
  std::size_t count = 0;
  for (const std::uint64_t bits : bits_) count += std::popcount(bits);
  return count;
}

std::vector<std::uint32_t> NoteMask::notes() const {
  std::vector<std::uint32_t> notes;
  for (std::uint32_t i = 0; i < bits_.size(); ++i) {
    for (std::uint64_t bits = bits_[i]; bits != 0; bits &= bits - 1) {
      notes.push_back((i * 64) + std::countr_zero(bits));
    }
  }
  return notes;
}

NoteMask& NoteMask::operator|=(const NoteMask& other) {
  for (std::size_t i = 0; i < bits_.size(); ++i) bits_[i] |= other.bits_[i];
  return *this;
}

NoteMask& NoteMask::operator&=(const NoteMask& other) {
  for (std::size_t i = 0; i < bits_.size(); ++i) bits_[i] &= other.bits_[i];
  return *this;
}

NoteMask& NoteMask::operator-=(const NoteMask& other) {
  for (std::size_t i = 0; i < bits_.size(); ++i) bits_[i] &= ~other.bits_[i];
  return *this;
}

NoteMask notes_with(const Snapshot& snapshot, std::string_view start) {
  NoteMask notes(snapshot);
  each_fact(snapshot, start, [&](const StoredFact& fact) {
    fact.each_note([&](std::uint32_t note) { notes.add(note); });
  });
  return notes;
}

NoteMask notes_saying(const Snapshot& snapshot, const Term& term) {
  NoteMask notes(snapshot);
  if (term.words.empty()) return notes;
  std::vector<WordForms> forms;
  forms.reserve(term.words.size());
  for (const std::string& word : term.words) forms.emplace_back(word, Language::english);
  std::vector<Occurrence> found;
  for (const Snapshot::Part& part : snapshot.parts()) {
    find_occurrences(snapshot, part, term, forms, found);
    for (const Occurrence& occurrence : found) notes.add(occurrence.note);
  }
  return notes;
}

NoteMask notes_tagged(const Snapshot& snapshot, std::string_view tag) {
  NoteMask notes = notes_with(snapshot, facts_start(FactKind::tag, tag));
  notes |= notes_with(snapshot, facts_start_like(FactKind::tag, std::string(tag) + '/'));
  return notes;
}

std::set<std::string> keys_naming(const Person& person) {
  std::set<std::string> starts = link_starts(person);
  for (const std::string& spelling : person.spellings) {
    starts.insert(facts_start(FactKind::person, spelling));
  }
  return starts;
}

NoteMask notes_naming(const Snapshot& snapshot, const Person& person) {
  NoteMask notes(snapshot);
  for (const std::string& start : keys_naming(person)) notes |= notes_with(snapshot, start);
  return notes;
}

NoteMask notes_dated(const Snapshot& snapshot, DateRange range) {
  return notes_with_days(snapshot, range, true);
}

NoteMask notes_mentioning(const Snapshot& snapshot, DateRange range) {
  return notes_with_days(snapshot, range, false);
}

NoteMask notes_edited(const Index& index, const Snapshot& snapshot, DateRange range) {
  const Date after = std::chrono::sys_days(range.last) + std::chrono::days(1);
  NoteMask notes(snapshot);
  for (const auto& [note, written] :
       index.written_between(snapshot, start_of_day(range.first), start_of_day(after))) {
    if (snapshot.is_live(note)) notes.add(note);
  }
  return notes;
}

NoteMask notes_of_time(const Index& index, const Snapshot& snapshot, DateRange range) {
  constexpr int kLongestRecent = 62;
  constexpr std::size_t kEditedByHand = 12;
  NoteMask notes = notes_mentioning(snapshot, range);
  const NoteMask edited = notes_edited(index, snapshot, range);
  const std::size_t count = edited.count();
  if (count == 0 || (count > kEditedByHand && count * 2 > snapshot.totals().notes)) return notes;
  // A book that was finished in 2023 is not of this year because its note was touched.
  notes |= edited - notes_with_days(snapshot, {}, range.days() <= kLongestRecent);
  return notes;
}

std::vector<Range> places_of_tag(const Document& document, std::string_view tag) {
  const std::string parent = fold(tag) + '/';
  std::vector<Range> places;
  for (const Mention& mention : document.tags) {
    if ((fold(mention.name) + '/').starts_with(parent)) places.push_back(mention.range);
  }
  return in_order(std::move(places));
}

std::vector<Range> places_of_person(const Document& document, const Person& person) {
  std::set<std::string> names;
  for (const std::string& spelling : person.spellings) {
    names.insert(facts_start(FactKind::person, spelling));
  }
  const std::set<std::string> links = link_starts(person);
  std::vector<Range> places;
  for (const Mention& mention : document.people) {
    if (names.contains(facts_start(FactKind::person, mention.name)))
      places.push_back(mention.range);
  }
  for (const Link& link : document.links) {
    if (!link.external && links.contains(link_key_start(link.target))) places.push_back(link.range);
  }
  return in_order(std::move(places));
}

std::vector<Range> places_of_days(const Document& document, DateRange range) {
  std::vector<Range> places;
  for (const DateMention& mention : document.dates) {
    if (range.contains(mention.date)) places.push_back(mention.range);
  }
  return places;
}

}  // namespace ibid
