#pragma once

#include <string>
#include <vector>

#include "retrieval/names.h"
#include "retrieval/span.h"

namespace ibid {

struct Backlinks {
  std::vector<Span> blocks;  // By path, then in the order of the text.
  std::size_t total = 0;     // Those past the limit are counted by their links.
};

// The blocks of other notes that link to this file. Reads only the notes that it returns.
Backlinks find_backlinks(const std::string& vault, const Snapshot& snapshot, const NoteNames& names,
                         std::string_view path, std::size_t limit);

}  // namespace ibid
