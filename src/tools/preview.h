#pragma once

#include "base/json.h"
#include "tools/draft.h"

namespace ibid {

// A list of `FilePreview` (docs/api-assistant.md): every path, and the lines that change.
Json preview_of(const Draft& draft);

// A list of `DiffLine`, with two unchanged lines around each change. Past `room` lines, which it
// lowers, a last one says how many are left out.
Json line_diff(std::string_view before, std::string_view after, std::size_t& room);

}  // namespace ibid
