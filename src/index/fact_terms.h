#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "document/ontology.h"
#include "index/snapshot.h"

// Each fact of a note is a term of its first passage, so that a filter reads a few postings and no
// note. The key is the mark, the kind, the name and the value as they are looked up, and then both
// as written. Case, accents and punctuation do not count in a look-up, nor do the endings of the
// names of types and properties.
namespace ibid {

// No word of a text or a query starts with it.
inline constexpr char kFactMark = '\x03';

// Empty for a fact that is too long, or no text.
std::string fact_key(const Fact& fact);

// What the keys of such facts start with. A link's value is the name that its target ends in.
std::string facts_start(FactKind kind);
std::string facts_start(FactKind kind, std::string_view name);
std::string facts_start(FactKind kind, std::string_view name, std::string_view value);
// Of the facts whose name starts like this one, such as the tags below "work/".
std::string facts_start_like(FactKind kind, std::string_view name);

// A fact in one segment. It lives as long as the snapshot.
struct StoredFact {
  std::string_view name;
  std::string_view value;
  const Snapshot* snapshot;
  const Snapshot::Part* part;
  std::uint32_t term;

  // The live ones, of which there may be none.
  template <typename Visit>
  void each_note(const Visit& visit) const {
    for (Postings postings = part->segment.postings(term); postings.next();) {
      const std::uint32_t note =
          part->first_note + part->segment.passages()[postings.passage()].note;
      if (snapshot->is_live(note)) visit(note);
    }
  }
  // The first of them.
  std::optional<std::uint32_t> a_note() const;
};

// A fact comes once for each segment and spelling.
void each_fact(const Snapshot& snapshot, std::string_view start,
               const std::function<void(const StoredFact&)>& visit);
// One that a live note has.
std::optional<StoredFact> find_fact(const Snapshot& snapshot, std::string_view start);

// The names of such facts, each in one of its spellings. Takes time in proportion to them alone.
std::vector<std::string> fact_names(const Snapshot& snapshot, std::string_view start);

// Takes time in proportion to the vault.
Ontology ontology_of(const Snapshot& snapshot);
// Only what ontology notes declare, which is quick.
Ontology declarations_of(const Snapshot& snapshot);
// Takes time in proportion to the people, whose mentions it does not count.
Roster roster_of(const Snapshot& snapshot);

}  // namespace ibid
