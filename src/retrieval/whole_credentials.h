#pragma once

#include <vector>

#include "retrieval/span.h"

namespace ibid {

// Moves the ends of excerpts that cut through a credential, whose part could not be masked on its
// way out. False if some text was left out for that.
bool keep_credentials_whole(std::vector<Span>& excerpts);

}  // namespace ibid
