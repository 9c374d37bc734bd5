#pragma once

#include "document/document.h"

namespace ibid {

// Adds the passages of a document that is otherwise complete. `title` is the heading, if any, that
// only repeats the title.
void cut_passages(Document& document, const Block* title);

}  // namespace ibid
