#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "insight/graph/note_links.h"

namespace ibid {

class NoteVectors;

struct RelatedNote {
  std::string path;
  std::string title;
  float score = 0;
  bool linked = false;  // One of the two links to the other.
  std::string why;      // "Links here; similar in meaning"
};

struct RelatedSearch {
  std::size_t limit = 8;
  ClosedPaths closed;
  // With none, or none for this note, its rare words stand in for its meaning.
  const NoteVectors* vectors = nullptr;
};

// Best first, by links, shared neighbours and meaning. Reads only around the note, so it needs no
// cache. Throws Fault::not_found if the snapshot has no such note, or it is closed.
std::vector<RelatedNote> related_notes(const Snapshot& snapshot, const NoteNames& names,
                                       std::string_view path, const RelatedSearch& search);
std::vector<RelatedNote> related_notes(const NoteLinks& links, std::uint32_t note,
                                       std::size_t limit, const NoteVectors* vectors);

Json related_json(const std::vector<RelatedNote>& notes);

}  // namespace ibid
