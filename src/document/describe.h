#pragma once

#include "base/json.h"
#include "document/document.h"

namespace ibid {

// As the API calls it.
const char* name_of(Format format);

// Everything that was read in the document, each thing with its line and its bytes.
Json describe(const Document& document);

}  // namespace ibid
