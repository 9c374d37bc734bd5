#pragma once

#include <string_view>

#include "base/file.h"

namespace ibid {

// The file that makes its folder local-only. It is the one hidden file that goes along when ibid
// moves or deletes a folder.
inline constexpr std::string_view kLocalOnlyMark = ".ibidlocal";

inline bool has_local_only_mark(const Path& folder) {
  std::error_code missing;
  return exists(symlink_status(folder / kLocalOnlyMark, missing));
}

}  // namespace ibid
