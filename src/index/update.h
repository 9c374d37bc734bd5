#pragma once

#include "base/progress.h"
#include "index/snapshot.h"

namespace ibid {

struct Changes {
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t removed = 0;
};

// Where the bytes that an update replaces are kept as versions (see vault/versions.h).
struct VersionKeeping {
  Path folder;  // If empty, they are not.
  std::function<int()> days;
};

struct UpdateOptions {
  VersionKeeping history;
  bool drop_dead = false;  // Rewrites each segment that holds a note which has changed or gone.
};

// Makes the index in `folder` match the scan, on all cores. The caller holds the index's lock. Work
// is committed a segment at a time, so a kill or a stop loses only the last moments.
Changes update_index(const Path& folder, Catalog& catalog, const Path& root, const Scan& scan,
                     const UpdateOptions& options, const Monitor& monitor);

}  // namespace ibid
