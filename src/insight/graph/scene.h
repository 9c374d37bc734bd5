#pragma once

#include <string>

#include "base/json.h"
#include "document/dates/date_range.h"
#include "insight/graph/forces.h"
#include "insight/graph/note_links.h"

namespace ibid {

struct Topics;

// Notes in a plane: a graph or a timeline. It points into the NoteNames that it was made from.
struct Scene {
  static constexpr std::uint32_t kNoGroup = -1;

  struct Node {
    const NoteEntry* entry;
    std::uint32_t note;
    PlanePoint at;
    std::uint32_t group = kNoGroup;
    std::optional<Date> day;  // In a timeline.
  };
  // A topic or a folder.
  struct Group {
    std::string label;
    std::size_t notes = 0;
    std::size_t colour = 0;  // Its rank in the whole vault, so the same in each scene.
  };
  // A column of a timeline. Its nodes follow each other.
  struct Period {
    DateRange days;
    std::size_t first_node;
    std::size_t notes;
    float x;
    float width;
  };
  struct Lane {
    std::uint32_t group;
    float y;
    float height;
  };

  std::vector<Node> nodes;
  std::vector<Group> groups;  // Each has a node.
  std::vector<NodePair> links;
  // Of the graph around a note, which is its first node.
  std::vector<NodePair> likenesses;  // Related, but not linked.
  bool cut_short = false;
  // Of a timeline, the earliest first.
  std::vector<Period> periods;
  std::vector<Lane> lanes;
};

// These notes in this order, not yet linked or placed. They are grouped by the topics if those are
// given, and else by folder; a folder that holds most of the vault counts as its subfolders.
Scene scene_of(const NoteLinks& links, std::span<const std::uint32_t> notes, const Topics* topics);

// For each node, the number of its links.
std::vector<std::uint32_t> degrees_of(const Scene& scene);
// For each group and then for the rest, its nodes, the best linked first.
std::vector<std::vector<std::uint32_t>> members_by_links(const Scene& scene);

// The notes with each word of the text in their name, the best first, and then those that say them.
std::vector<std::string> notes_matching(const Snapshot& snapshot, const NoteNames& names,
                                        std::string_view text);

std::string scene_json(const Scene& scene);

}  // namespace ibid
