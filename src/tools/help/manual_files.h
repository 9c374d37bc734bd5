#pragma once

#include <map>
#include <string_view>

namespace ibid {

// README.md and docs/*.md as they were when the program was built: bytes by path, such as
// "/docs/undo.md".
std::map<std::string_view, std::string_view> manual_files();

}  // namespace ibid
