#include "vault/folders.h"

#include <algorithm>

#include "base/error.h"
#include "base/home.h"
#include "base/text.h"

namespace ibid {

Path typed_folder(std::string_view text) {
  if (text == "~") return user_folder();
  if (text.starts_with("~/")) return user_folder() / text.substr(2);
  if (!text.starts_with('/') || text.contains('\0')) {
    fail(Fault::usage, "give the folder's whole path, starting with / or ~");
  }
  return text;
}

FolderListing list_folders(const Path& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  FolderListing listing{.path = fs::canonical(folder, error)};
  const auto entries = error ? fs::directory_iterator() : fs::directory_iterator(folder, error);
  if (error) fail(Fault::not_found, "cannot open {}: {}", folder.native(), error.message());
  for (const fs::directory_entry& entry : entries) {
    std::string name = entry.path().filename();
    if (!name.starts_with('.') && entry.is_directory(error)) {
      listing.folders.push_back(std::move(name));
    }
  }
  std::ranges::sort(listing.folders, {}, fold);
  return listing;
}

}  // namespace ibid
