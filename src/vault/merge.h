#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vault/splice.h"

namespace ibid {

// Small splices, in order, that turn `before` into `after`. None if they are equal.
std::vector<Splice> splices_between(std::string_view before, std::string_view after);

// `base` with both the changes that made `ours` and those that made `theirs`. Nothing if they
// overlap.
std::optional<std::string> merged(std::string_view base, std::string_view ours,
                                  std::string_view theirs);

}  // namespace ibid
