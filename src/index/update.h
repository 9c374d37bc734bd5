#pragma once

#include "base/progress.h"
#include "index/snapshot.h"

namespace ibid {

struct Changes {
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t removed = 0;
};

// Makes the index in `folder` match the scan, on all cores. The caller holds the index's lock. Work
// is committed a segment at a time, so a kill or a stop loses only the last moments.
Changes update_index(const Path& folder, Catalog& catalog, const Path& root, const Scan& scan,
                     const Monitor& monitor);

}  // namespace ibid
