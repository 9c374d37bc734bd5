#pragma once

#include "document/document.h"

namespace ibid {

// Whether the range says in its note what it says by itself: a reader sees it, it is not struck
// out, and it starts and ends with a sentence, a line or a block (in code, with a line).
bool stands_alone(const Document& document, Range range);

}  // namespace ibid
