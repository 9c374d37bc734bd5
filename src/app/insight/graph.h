#pragma once

#include "app/vaults/open_vault.h"
#include "insight/graph/timeline.h"

// Graphs and timelines for the user, of the index as it is. They run no model.
namespace ibid {

struct VaultScene {
  std::shared_ptr<const NoteNames> names;  // Which the scene points into.
  Scene scene;
};

struct GraphWish {
  std::string around;  // A note; if empty, the whole vault.
  std::size_t depth = 1;
  bool topics = false;     // Group by topic instead of by folder.
  std::size_t most = 150;  // Of the notes around one.
  bool placed = true;      // If not, the whole vault's layout is spared.
};

// Both throw Fault::unavailable if topics are wanted but switched off.
VaultScene graph_of(OpenVault& vault, const GraphWish& wish, const Monitor& monitor);
VaultScene timeline_of(OpenVault& vault, const TimelineWish& wish, bool topics,
                       const Monitor& monitor);

}  // namespace ibid
