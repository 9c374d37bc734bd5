#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "document/dates/date_range.h"
#include "index/index.h"
#include "retrieval/query.h"

// Which notes have a tag, a person or a date, from the index alone; and where in a note it stands.
namespace ibid {

// Some of a snapshot's live notes. Two that are combined must be of the same snapshot.
class NoteMask {
 public:
  NoteMask() = default;
  // With no note.
  explicit NoteMask(const Snapshot& snapshot) : bits_((snapshot.note_slots() + 63) / 64) {}
  explicit NoteMask(const NoteSet& set);
  // The notes below a folder; all if it is empty.
  static NoteMask of_folder(const Snapshot& snapshot, std::string_view folder);

  void add(std::uint32_t note) { bits_[note / 64] |= 1ULL << (note % 64); }
  bool has(std::uint32_t note) const { return ((bits_[note / 64] >> (note % 64)) & 1) != 0; }
  std::size_t count() const;
  bool empty() const { return count() == 0; }
  // In rising order.
  std::vector<std::uint32_t> notes() const;

  NoteMask& operator|=(const NoteMask& other);
  NoteMask& operator&=(const NoteMask& other);
  NoteMask& operator-=(const NoteMask& other);
  friend NoteMask operator&(NoteMask a, const NoteMask& b) { return a &= b; }
  friend NoteMask operator-(NoteMask a, const NoteMask& b) { return a -= b; }

 private:
  std::vector<std::uint64_t> bits_;
};

// Those with a fact whose key starts so (see index/fact_terms.h).
NoteMask notes_with(const Snapshot& snapshot, std::string_view start);
// Those with the word in any of its forms, or with the phrase.
NoteMask notes_saying(const Snapshot& snapshot, const Term& term);

// With the tag, or one nested in it.
NoteMask notes_tagged(const Snapshot& snapshot, std::string_view tag);
// How the keys of the index start that mark the person, or link to their note.
std::set<std::string> keys_naming(const Person& person);
// Those that mark the person as one, or link to the person's note.
NoteMask notes_naming(const Snapshot& snapshot, const Person& person);

// Those whose own date is in the range.
NoteMask notes_dated(const Snapshot& snapshot, DateRange range);
// Also those that mention a day of it: in the text, a property or a task.
NoteMask notes_mentioning(const Snapshot& snapshot, DateRange range);
// Those whose file last changed then, in the user's time zone.
NoteMask notes_edited(const Index& index, const Snapshot& snapshot, DateRange range);
// What a person means by "my notes of last week": those that mention it, and those edited then that
// have no date to go by. Edit times that most notes share, as after a copy, do not count.
NoteMask notes_of_time(const Index& index, const Snapshot& snapshot, DateRange range);

// In the order of the text.
std::vector<Range> places_of_tag(const Document& document, std::string_view tag);
std::vector<Range> places_of_person(const Document& document, const Person& person);
std::vector<Range> places_of_days(const Document& document, DateRange range);

}  // namespace ibid
