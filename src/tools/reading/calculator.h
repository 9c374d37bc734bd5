#pragma once

#include <string>
#include <string_view>

#include "document/dates/dates.h"
#include "insight/queries/values.h"

namespace ibid {

// A number, or a day. See docs/reading.md for the grammar. Throws Fault::usage, or Fault::limit
// past 2,000 bytes or 50 levels.
std::string calculated(std::string_view expression);

// "Wednesday 2026-03-04".
std::string day_text(Date day);

}  // namespace ibid
