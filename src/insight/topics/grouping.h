#pragma once

#include "insight/topics/topics.h"

namespace ibid {

// Where one note belongs.
struct Placement {
  std::string path;
  std::uint32_t number = 0;   // In the snapshot.
  std::uint64_t content = 0;  // Changes with its text, and once it has a vector.
  std::string topic;          // An id, or empty.
  float strength = 0;         // Of its ties within that topic.
  bool settled = false;       // Unchanged since all notes were last grouped.
};

// Reports to `monitor`, which must outlive it, under that name.
Monitor for_step(const Monitor& monitor, std::string_view what);

// Gives each note its topic, starting from those that they have. While few are unsettled, only
// those can move; then all are grouped again, and each id goes to the group that is most like it.
// `counted` marks the same notes by number.
void group_notes(std::vector<Placement>& notes, const std::vector<bool>& counted,
                 const TopicSources& sources, const Monitor& monitor);

}  // namespace ibid
