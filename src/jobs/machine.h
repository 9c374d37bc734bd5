#pragma once

#include "base/file.h"

namespace ibid {

// Where Linux describes batteries and chargers. macOS is asked instead.
inline constexpr const char* kPowerSupplies = "/sys/class/power_supply";

// False where it cannot be told. The battery of a mouse or a headset does not count.
bool on_battery(const Path& power_supplies = kPowerSupplies);

// For good: the calling thread, and the threads and processes that it starts, give way to others.
void lower_thread_priority();

}  // namespace ibid
