#include "app/activity.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace ibid {

Json to_json(const Activity& activity) {
  Json json = {{"what", activity.what},
               {"done", activity.done},
               {"total", activity.total},
               {"unit", activity.unit == Progress::Unit::bytes ? "bytes" : "items"}};
  if (activity.seconds_left) json["seconds_left"] = *activity.seconds_left;
  return json;
}

bool ActivityMeter::record(const Progress& progress) {
  constexpr Millis kBetweenShowings{200};
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  const bool is_new =
      !current_ || current_->what != progress.what || progress.done < current_->done;
  if (is_new) {
    started_ = now;
    done_at_start_ = progress.done;
  }
  current_ = {std::string(progress.what), progress.done, progress.total, progress.unit};
  if (progress.done > done_at_start_ && progress.done < progress.total) {
    const double each = std::chrono::duration<double>(now - started_).count() /
                        static_cast<double>(progress.done - done_at_start_);
    current_->seconds_left = static_cast<int>(
        std::min(1e9, std::ceil(each * static_cast<double>(progress.total - progress.done))));
  }
  if (!is_new && now - shown_ < kBetweenShowings) return false;
  shown_ = now;
  return true;
}

bool ActivityMeter::clear() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(current_, std::nullopt).has_value();
}

std::optional<Activity> ActivityMeter::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

}  // namespace ibid
