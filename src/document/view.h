#pragma once

#include "base/json.h"
#include "document/document.h"

namespace ibid {

// What the app draws for a CSV, Org or Canvas file, as docs/api.md describes it. Null for others.
Json view_of(const Document& document);

}  // namespace ibid
