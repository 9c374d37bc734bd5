#pragma once

#include <string>
#include <string_view>

#include "document/dates/dates.h"

namespace ibid {

// A number, or a day. See docs/reading.md for the grammar. Throws Fault::usage, or Fault::limit
// past 2,000 bytes or 50 levels.
std::string calculated(std::string_view expression);

// With up to 15 digits, so that 0.1 + 0.2 is 0.3.
std::string number_text(long double number);
// "Wednesday 2026-03-04".
std::string day_text(Date day);

}  // namespace ibid
