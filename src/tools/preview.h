#pragma once

#include "base/json.h"
#include "tools/draft.h"

namespace ibid {

// A list of `FilePreview` (docs/api-assistant.md): every path, and the lines that change.
Json preview_of(const Draft& draft);

// A list of `DiffLine`, with two unchanged lines around each change. Past `room` lines, which it
// lowers, a last one says how many are left out.
Json line_diff(std::string_view before, std::string_view after, std::size_t& room);

// Whether a card would show the same files for both, with the same lines coming and going.
bool shows_alike(const Draft& one, const Draft& other);

// Why the draft must be asked about whatever was granted: it adds something that another program
// would load, whose address can carry text out of the vault. Empty if it does not.
std::string caution_about(const Draft& draft);

}  // namespace ibid
