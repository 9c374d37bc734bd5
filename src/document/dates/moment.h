#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace ibid {

// Writes a time by a format in Moment.js tokens, which parse_date() reads. Names are English.
std::string format_moment(std::chrono::local_seconds time, std::string_view format);

// The time on the user's own clock.
std::chrono::local_seconds local_now();

}  // namespace ibid
