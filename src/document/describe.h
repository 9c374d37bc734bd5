#pragma once

#include "base/json.h"
#include "document/document.h"

namespace ibid {

// Everything that was read in the document, each thing with its line and its bytes.
Json describe(const Document& document);

}  // namespace ibid
