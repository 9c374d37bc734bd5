#pragma once

#include <string_view>

#include "base/file.h"

namespace ibid {

// The one check for a path that a client or a model gave. `path` is relative to the vault, with
// single slashes and no "." or "..". Returns where the file is or would be, with symbolic links
// resolved; neither it nor its folders need exist. Throws Fault::usage, with the reason, if the
// path or what it leads to is outside the vault, hidden, ignored, or a file of secrets, and
// Fault::not_found if the vault's folder is gone. `root` is canonical.
Path checked_path(const Path& root, std::string_view path);

}  // namespace ibid
