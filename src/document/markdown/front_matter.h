#pragma once

#include "document/document.h"

namespace ibid {

// Adds the front matter, if there is any, with a block and a property for each of its keys.
// Returns the rest of the text. YAML that is not valid gives what can be made out.
Range read_front_matter(Document& document);

}  // namespace ibid
