#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "retrieval/filters/facets.h"
#include "retrieval/span.h"

// A vault's people, tags and days, for the panels that list them and for the chips in an answer.
namespace ibid {

struct Mentions {
  std::vector<Span> blocks;  // The latest notes first, each in the order of its text.
  std::size_t total = 0;     // Notes past the limit count as one each.
};

// The blocks of these notes that hold their `places`; the first passage of a note that has none.
// Reads only the notes that it returns.
Mentions mentions_in(const Index& index, const Snapshot& snapshot, const std::string& vault,
                     const NoteMask& notes,
                     const std::function<std::vector<Range>(const Document&)>& places,
                     std::size_t limit);

struct TagUse {
  std::string name;
  std::size_t notes = 0;  // With those of the tags nested in it.
};

// Also those that are only the start of a nested one. The most used first.
std::vector<TagUse> tags_in_use(const Snapshot& snapshot);

// How many notes each day of the range has, by notes_mentioning(). Days with none are left out.
std::map<Date, std::size_t> notes_by_day(const Snapshot& snapshot, DateRange range);

struct KnownMention {
  enum class Kind : std::uint8_t { person, tag, date };

  Kind kind = Kind::person;
  std::string text;   // As written.
  std::string value;  // The person's name, the tag, or such as "2026-03-04".
  std::string path;   // Of the person's own note.
};

// Those in a Markdown text, outside its code, that the vault has too. The same text comes once.
std::vector<KnownMention> known_mentions(Index& index, std::string_view markdown);

}  // namespace ibid
