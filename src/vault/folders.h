#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

// For choosing the folder of a new vault.
namespace ibid {

// A leading "~" means the home folder. Throws Fault::usage for a relative path.
Path typed_folder(std::string_view text);

struct FolderListing {
  Path path;                         // Canonical.
  std::vector<std::string> folders;  // By name, without hidden ones.
};

FolderListing list_folders(const Path& folder);

}  // namespace ibid
