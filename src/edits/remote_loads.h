#pragma once

#include <set>
#include <string>
#include <string_view>

namespace ibid {

// What a program that shows this text would fetch or run unasked: remote images, frames and styles,
// and scripts. Each is given as it is written, so it differs if what would be sent does.
//
// It errs on the side of finding one. Programs differ on what is code or a comment, and a file can
// be renamed, so neither counts.
std::set<std::string> remote_loads(std::string_view text);

}  // namespace ibid
