#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/json.h"
#include "base/progress.h"

namespace ibid {

// How far some background work is.
struct Activity {
  std::string what;
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  Progress::Unit unit = Progress::Unit::items;
  std::optional<int> seconds_left;
};

Json to_json(const Activity& activity);

// Keeps the latest progress of one piece of work for other threads to read.
class ActivityMeter {
 public:
  // Returns whether it is time to show it again.
  bool record(const Progress& progress);
  // Returns whether there was any.
  bool clear();
  std::optional<Activity> current() const;

 private:
  mutable std::mutex mutex_;
  std::optional<Activity> current_;
  std::uint64_t done_at_start_ = 0;
  Clock::time_point started_;
  Clock::time_point shown_;
};

}  // namespace ibid
