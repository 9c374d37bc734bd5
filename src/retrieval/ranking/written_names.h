#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/snapshot.h"

namespace ibid {

// Words of a text that name something.
struct WrittenName {
  std::vector<std::string> words;    // Folded.
  std::vector<std::uint32_t> notes;  // The live ones that are called so; there may be none.
  float certainty = 0;  // From 0 to 1: that it is meant as a name, by the way it is written.
};

// The titles, aliases and file names of notes that the text has, the longest where they overlap,
// and its other runs of capitalised words. The time does not grow with the number of notes.
std::vector<WrittenName> written_names(const Snapshot& snapshot, std::string_view text);

// Of the notes called as the target ends, the one whose path is most like it. Unlike
// NoteNames::resolve it needs no list of all files, and may differ where names are ambiguous.
std::optional<std::uint32_t> linked_note(const Snapshot& snapshot, std::string_view from,
                                         std::string_view target);

}  // namespace ibid
