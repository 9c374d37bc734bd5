#pragma once

#include <set>

#include "index/note_digest.h"
#include "insight/queries/queries.h"

// What a query runs over: items, and fields that read them. Only this folder includes it.
namespace ibid::queries {

struct Item {
  std::uint32_t note = 0;
  std::uint32_t number = 0;  // Means what its source makes of it; rises along a note.
};
using Values = QueryRow::Cell;
using Predicate = std::function<bool(Item)>;

struct Field {
  // A `written` one is a property or a cell, which may hold anything.
  enum class Kind : std::uint8_t { text, written, number, date, deadline, file, tag, flag, choice };

  std::string name;
  Kind kind = Kind::text;
  // Adds its values, of which none is empty. Null for a field that can only be searched.
  std::function<void(Item, Values&)> read;
  std::string_view choices;  // In rising order, parted by spaces.
  // For a field that knows better what "=" means, or "contains" if it cannot be read.
  std::function<Predicate(std::string_view wanted)> matching;
  Predicate decimal_comma;
};

struct ItemSource {
  std::vector<Item> items;
  std::vector<Field> fields;
  std::vector<std::string> shown;  // By default.
  std::string order;               // By default, before the path. May be empty.
  std::vector<std::string> remarks;
  std::function<std::function<Range(const Document&)>(Item)> place;
  // These may be null.
  std::function<std::vector<std::string>(std::span<const Item>)> shown_for;
  std::function<Task::State(Item)> state;
  std::function<std::uint32_t(Item)> other_note;
};

// Each note's links into the vault, resolved.
struct ResolvedLinks {
  struct Entry {
    std::uint32_t from;
    std::uint32_t to;  // kNoNote for an attachment too.
    std::string_view target;
    const NoteEntry* file;  // Null if it leads nowhere.
    std::uint32_t term;     // In the segment of `from`.
  };
  static constexpr std::uint32_t kNoNote = UINT32_MAX;

  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const NoteNames> names;
  std::vector<Entry> entries;                         // One for each note and target.
  std::vector<std::vector<std::uint32_t>> out, into;  // By note: places in `entries`.
  std::vector<std::size_t> part_starts;  // In `entries`, for each part of the snapshot and its end.
  std::uint64_t names_digest = 0;        // Of all that decides where a link leads.
};

// While the files keep their names, it resolves only the segments that are new since the last time.
ResolvedLinks resolve_links(std::shared_ptr<const Snapshot> snapshot, const QueriedVault& vault);

// The notes that one query may see. Fields point into it.
class Notes {
 public:
  explicit Notes(const QueriedVault& queried);

  const QueriedVault& vault;
  const std::shared_ptr<const Snapshot> snapshot;
  const std::vector<NoteDigest> digests;
  std::vector<std::string_view> paths;    // Empty for one that is dead or closed.
  std::vector<std::uint32_t> chosen;      // The open ones, in the query's place.
  mutable std::set<std::string> remarks;  // What the filter met on its way.

  bool is_closed(std::string_view path) const;
  // False if there is no such folder or note.
  bool keep_to(std::string_view place);
  // Of the open file that a link with this target leads to, or of the one note with this title.
  std::optional<std::string> path_named(std::string_view name) const;
  Person person_named(std::string_view name) const;
  const ResolvedLinks& links() const;
  bool is_open(const ResolvedLinks::Entry& link) const;

  void add_values(const NoteDigest::Field& property, Values& values) const;
  std::vector<Field> fields() const;
  // Nothing if no open note has it.
  std::optional<Field> property(std::string_view name) const;
  std::vector<std::string> property_names() const;  // The most used first.

 private:
  Field modified() const;
  Field linked(std::string name, bool outgoing, Field::Kind kind) const;

  bool hides_notes_ = false;
  mutable std::shared_ptr<const ResolvedLinks> links_;
};

// The form in which "Due date", "due_date" and "due-date" are one name.
std::string field_key(std::string_view name);
// Of a field with one value, or none if that is empty.
template <typename Read>
auto one(Read read) {
  return [read = std::move(read)](Item item, Values& values) {
    if (const auto value = read(item); !value.empty()) values.emplace_back(value);
  };
}
inline std::string_view yes_or_no(bool yes) { return yes ? "yes" : "no"; }

// Throws QueryError for a column that no table has.
ItemSource source_of(const VaultQuery& query, const Notes& notes);
ItemSource table_rows(const VaultQuery& query, const Notes& notes);

// "there is no field “x” ...", with the nearest and the first of the names.
std::string no_such(std::string_view what, std::string_view word,
                    const std::vector<std::string>& names);

}  // namespace ibid::queries
