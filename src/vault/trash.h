#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vault/change_set.h"

namespace ibid {

struct TrashedFile {
  std::string path;  // Where it was, and where RestoreFile puts it.
  std::string author;
  std::int64_t change = 0;  // Files that were deleted together have the same one.
  std::int64_t time = 0;    // In seconds since 1970.
  bool name_is_taken = false;
};

// What RestoreFile can bring back, the newest first, and one for a path: the files that ibid
// deleted and that are still in the trash, or whose text is still in the journal. Some may have
// become ignored or closed since.
std::vector<TrashedFile> trashed_files(const WritableVault& vault);

}  // namespace ibid
