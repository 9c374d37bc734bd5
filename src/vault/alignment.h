#pragma once

#include <string_view>
#include <vector>

#include "vault/splice.h"

namespace ibid {

enum class Side { start, end };

// Splices that turn `before` into `after`: whole lines that came or went, and words in a line that
// is plainly an edited one. Where the same text could be matched in several ways, it is matched
// from `side`, and lines that came or went are shifted over blank ones towards `blanks`.
std::vector<Splice> aligned(std::string_view before, std::string_view after, Side side,
                            Side blanks);

}  // namespace ibid
