#pragma once

#include <chrono>
#include <stop_token>

namespace ibid {

using Clock = std::chrono::steady_clock;
using Millis = std::chrono::milliseconds;

// Throws Fault::cancelled if a stop was requested.
void check_stop(const std::stop_token& stop);

// Waits that long, but throws Fault::cancelled as soon as a stop is requested.
void pause_for(Millis duration, const std::stop_token& stop);

// The date on the user's own clock.
std::chrono::year_month_day today();

}  // namespace ibid
