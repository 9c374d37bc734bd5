#pragma once

#include <string_view>

#include "retrieval/span.h"

namespace ibid {

// The `vault` of a span in a web result, whose path is the page's address.
inline constexpr std::string_view kWebVault = "ibid://web";

inline bool is_from_web(const Span& span) { return span.vault == kWebVault; }

}  // namespace ibid
