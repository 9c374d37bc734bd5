#pragma once

#include <optional>
#include <string_view>

#include "document/dates/dates.h"

namespace ibid {

// The next day of a task that was planned for `planned` and is done on `today`. The rule is one of
// the Tasks plugin ("every 2 weeks on Monday", "every month on the last Friday when done") or a
// repeater of Logseq and Org ("+1w", "++1w", ".+1w"). Nothing for any other.
std::optional<Date> next_repeat(std::string_view rule, Date planned, Date today);

// The same day so many months on, or the last of that month.
Date months_after(Date day, int months);

}  // namespace ibid
