#pragma once

#include "retrieval/span.h"
#include "retrieval/term_matcher.h"

namespace ibid {

// The few sentences of a passage that show best why it was found.
Span snippet(Span passage, const TermMatcher& matcher);

}  // namespace ibid
