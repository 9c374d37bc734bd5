#pragma once

#include <optional>
#include <string_view>

#include "document/document.h"

namespace ibid {

// The first place with this text, as an editor gives it (the source) or as a reader does (without
// markup). White space and line ends do not count.
std::optional<Range> find_selection(const Document& document, std::string_view selection);

}  // namespace ibid
