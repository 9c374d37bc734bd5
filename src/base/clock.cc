#include "base/clock.h"

#include <condition_variable>
#include <ctime>
#include <mutex>

#include "base/error.h"

namespace ibid {

void check_stop(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(Fault::cancelled, "stopped");
}

void pause_for(Millis duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  check_stop(stop);
}

std::chrono::year_month_day today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return std::chrono::year(local.tm_year + 1900) / (local.tm_mon + 1) / local.tm_mday;
}

}  // namespace ibid
