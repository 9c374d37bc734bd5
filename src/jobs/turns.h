#pragma once

#include <optional>
#include <stop_token>
#include <string_view>

#include "base/clock.h"
#include "base/home.h"
#include "jobs/machine.h"

// Who gets the cores: somebody who waits for an answer comes before any background work.
namespace ibid {

// While one exists, in any process of this Home, background work pauses. It never waits and never
// fails, costs a few system calls, and ends with its process, even on a kill.
class Foreground {
 public:
  explicit Foreground(const Home& home);

 private:
  Descriptor claim_;
};

enum class Pause { none, question, battery };

// Completes "paused ...", as in "while on battery".
std::string_view describe(Pause pause);

// The side that gives way. For one thread at a time.
class Background {
 public:
  explicit Background(const Home& home, Path power_supplies = kPowerSupplies);

  // Why work should wait now. Cheap enough to ask before every batch.
  Pause pause();
  // Blocks while there is such a reason. Throws Fault::cancelled on a stop.
  void wait_for_turn(const std::stop_token& stop);

 private:
  Path claims_;
  Path power_supplies_;
  bool on_battery_ = false;
  std::optional<Clock::time_point> power_read_at_;
};

}  // namespace ibid
