#pragma once

#include "retrieval/ranking/term_matcher.h"
#include "retrieval/span.h"

namespace ibid {

// The few sentences of a passage that show best why it was found.
Span snippet(Span passage, const TermMatcher& matcher);

}  // namespace ibid
