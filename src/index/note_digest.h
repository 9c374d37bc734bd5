#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/snapshot.h"

// What a query asks about a note, kept in the index so that no note is unpacked or parsed for it.
// It is the key of a term with no postings: a mark, the note's number, and then the digest.
namespace ibid {

// A task with what its own line mentions.
struct IndexedTask {
  Task task;
  std::vector<std::string> tags;
  std::vector<std::string> people;
  std::vector<std::string> links;  // Targets in the vault, as written.
};

// In the order of the text, without a template's empty boxes.
std::vector<IndexedTask> tasks_of(const Document& document);

// `note` is its number in the segment.
std::string digest_key(std::uint32_t note, const Document& document);

// Points into the snapshot. Each part is decoded when it is asked for.
class NoteDigest {
 public:
  using Texts = std::vector<std::string_view>;
  struct Field {
    std::string_view name;
    std::string_view packed_values;
    Range range;
    bool of_note = true;

    Texts values() const;
  };

  NoteDigest() = default;
  explicit NoteDigest(std::string_view key) : key_(key) {}

  std::string_view title() const { return part(kTitle); }
  std::string_view date() const { return part(kDate); }  // "2026-03-04", or empty.
  Texts types() const;
  Texts tags() const;
  Texts people() const;
  // One for each table, as it reads; empty for a table that has none.
  Texts table_headers() const;
  // Of a saved answer only the type: the rest repeats other notes.
  std::vector<Field> properties() const;
  std::vector<IndexedTask> tasks() const;

 private:
  enum Part : std::uint8_t { kTitle, kDate, kTypes, kTags, kPeople, kHeaders, kFields, kTasks };
  std::string_view part(Part wanted) const;

  std::string_view key_;
};

// By the notes' numbers, dead ones included. Takes a few nanoseconds a note.
std::vector<NoteDigest> digests_of(const Snapshot& snapshot);

}  // namespace ibid
