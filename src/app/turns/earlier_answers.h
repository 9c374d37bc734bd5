#pragma once

#include <span>
#include <vector>

#include "app/turns/research.h"

namespace ibid {

// A few sentences each of at most two cited answers of other conversations, which match the
// question well, still stand, and drew only on notes that this question may draw on. `queries` has
// the question as the filters of each of `reach.vaults` left it. The spans are in no vault.
std::vector<Span> earlier_answers(const Reach& reach, std::span<const Query> queries,
                                  std::string_view own_conversation, const Monitor& monitor);

}  // namespace ibid
