#pragma once

#include "document/document.h"

namespace ibid {

// Adds the passages of a document that is otherwise complete. `title` is the heading, if any, that
// only repeats the title. None crosses a page, or one of the parts that a reader has left in
// `passages` with the headings above them, such as the cards of a canvas.
void cut_passages(Document& document, const Block* title);

}  // namespace ibid
