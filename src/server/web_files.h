#pragma once

#include <map>
#include <string_view>

namespace ibid {

// Bytes by path, such as "/index.html".
using WebFiles = std::map<std::string_view, std::string_view>;

// What web/dist held when the program was built.
WebFiles web_files();

}  // namespace ibid
