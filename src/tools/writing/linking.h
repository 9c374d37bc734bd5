#pragma once

#include "tools/draft.h"

// Typed links from a `note` that Draft::editable() has just given.
namespace ibid {

void draft_link(Draft& draft, const Note& note, std::string_view type, const Note& target);
// Returns whether there was one.
bool draft_unlink(Draft& draft, const Note& note, std::string_view type, const Note& target);

}  // namespace ibid
