#pragma once

#include "insight/graph/scene.h"

namespace ibid {

class NoteVectors;

// Every open note, by path. Not yet placed.
Scene whole_graph(const NoteLinks& links, std::span<const NoteLink> all, const Topics* topics);

// Places a whole graph as it was last time, as far as it can, and stores the result with the index.
// With `islands`, each group lies apart from the others; that layout is stored separately.
void arrange_graph(Scene& scene, bool islands, const Path& index_folder,
                   const std::stop_token& stop);
// Remembers where the user has put notes. Others are passed over.
void keep_places(std::span<const std::pair<std::string, PlanePoint>> places, bool islands,
                 const Path& index_folder);
void forget_places(bool islands, const Path& index_folder);

struct Surroundings {
  static constexpr std::size_t kMaxDepth = 3;

  std::size_t depth = 1;  // In links.
  std::size_t most = 150;
  const NoteVectors* vectors = nullptr;
};

// The note, its related notes, and those that its links reach, placed. Reads only those notes.
// Throws Fault::usage for a depth out of range.
Scene graph_around(const NoteLinks& links, std::uint32_t note, const Surroundings& surroundings,
                   const Topics* topics, const std::stop_token& stop);

// A line for each note around the first, or for each group of a whole graph.
std::vector<std::string> lines_around(const Scene& scene);
std::vector<std::string> lines_of_groups(const Scene& scene);
// "60 notes, 112 links; 4 notes have none."
std::string graph_totals(const Scene& scene);

}  // namespace ibid
