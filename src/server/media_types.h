#pragma once

#include <string>
#include <string_view>

namespace ibid {

// By the extension, in any letter case.
std::string media_type(std::string_view path);

}  // namespace ibid
