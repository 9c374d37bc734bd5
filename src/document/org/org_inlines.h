#pragma once

#include "document/document.h"

namespace ibid {

// Adds the links, dates and markup in a run of Org's prose. Ranges must come in the order of the
// text. Emphasis is a markup of one hidden mark on each side; code shows a backtick for its marks.
void scan_org_inlines(Document& document, Range range);

}  // namespace ibid
