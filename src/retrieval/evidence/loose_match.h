#pragma once

#include <string_view>

namespace ibid {

// Among an Evidence's notices, where the offer of a web search looks for it.
inline constexpr std::string_view kLooseMatch =
    "The closest notes match this question only loosely.";

}  // namespace ibid
