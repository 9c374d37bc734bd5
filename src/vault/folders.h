#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace ibid {

// A scan with a watch lists each folder that holds nothing as skipped for this reason, so that a
// tree can show it.
inline constexpr std::string_view kEmptyFolder = "empty folder";

// The rest is for choosing the folder of a new vault.

// A leading "~" means the home folder. Throws Fault::usage for a relative path.
Path typed_folder(std::string_view text);

struct FolderListing {
  Path path;                         // Canonical.
  std::vector<std::string> folders;  // By name, without hidden ones.
};

FolderListing list_folders(const Path& folder);

}  // namespace ibid
