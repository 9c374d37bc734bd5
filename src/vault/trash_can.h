#pragma once

#include <optional>
#include <set>
#include <string>

#include "vault/change_set.h"

// All that is known of the system's trash: that of the freedesktop.org specification, and that of
// macOS, which is a plain folder.
namespace ibid {

// For WritableVault::trash.
Path users_home_trash();

// A free place for the file, and not among `taken`. Creates the trash's folders, or throws.
Path place_in_trash(const WritableVault& vault, const Path& file, const std::set<Path>& taken);

// The file that tells a file manager where something in the trash came from, if there is to be one.
// It is written before the file arrives and removed after it has left.
std::optional<Path> trash_label(const Path& trashed);
std::string trash_label_text(const Path& trashed, const Path& original);
// Whether the label is for that original, or empty, as a kill can leave it.
bool is_label_of(const Path& trashed, const Path& original);

}  // namespace ibid
