#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "index/index.h"
#include "retrieval/span.h"

// Notes that state one fact differently, found with no model. See docs/contradictions.md.
// Any number of threads and processes may call these at once. None refreshes the index.
namespace ibid {

enum class StatedKind : std::uint8_t { duration, limit, amount, owner, date };
std::string_view name_of(StatedKind kind);

struct StatedFact {
  std::string subject;  // What the vault calls the thing: "Billing database".
  StatedKind kind = StatedKind::amount;
  std::string value;         // As written: "half an hour".
  Span span;                 // The sentence, list item, table row or property.
  std::optional<Date> date;  // Of its dated heading or its note; else the day it was last written.
};

struct Contradiction {
  // `here` is in the note that was asked about, or else in the one whose path comes first.
  StatedFact here;
  StatedFact there;
  std::string about;      // The words that both use for it, perhaps none: "backups kept".
  bool marked = false;    // One of the notes links to the other as `contradicts`.
  bool doubtful = false;  // The rules cannot tell whether both speak of the same thing.
  // The same from either side, for as long as both statements and their headings read the same.
  std::string key;
};

struct ContradictionSearch {
  std::string vault;               // For the spans.
  std::vector<std::string> paths;  // Only pairs with one of these notes. Empty for the whole vault.
  bool with_doubtful = false;      // Also the candidates for a model.
  // If false, a backlog of more than a few notes is left to the background job. Those of `paths`
  // are always read.
  bool wait = true;
  // Notes to leave out, as either side and as the source of a subject's name.
  std::function<bool(std::string_view path)> is_closed;
};

struct Contradictions {
  std::vector<Contradiction> pairs;  // By `here`: its path, then its place.
  std::size_t unread_notes = 0;      // Not compared yet.
};

// Never has two notes of which one supersedes or cites the other. Throws if it is stopped.
Contradictions find_contradictions(Index& index, const ContradictionSearch& search,
                                   const Monitor& monitor = {});

// The background job: reads the facts of new and changed notes, and drops those of notes that are
// gone. Throws if it is stopped, and keeps what it has read.
void read_facts(Index& index, const Monitor& monitor = {});
// How many notes that job has yet to read.
std::size_t notes_with_unread_facts(Index& index);
// Of its InsightStore.
inline constexpr std::string_view kFactsStore = "facts";

}  // namespace ibid
