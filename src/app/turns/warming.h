#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>

#include "app/assistant/assistance.h"

namespace ibid {

// Has a local model load, and read what every prompt starts with, while a question is being typed.
// Safe on many threads.
class Warming {
 public:
  explicit Warming(App& app) : app_(app) {}

  // Returns at once. A remote model is sent nothing, and a failure is left for the question to
  // meet.
  void warm(const ModelChoice& choice, const ModelOptions& options, Assistance assistance);
  // The model now has a longer prompt cached, which warming would cut back, and is a recent one.
  void was_asked(const ModelChoice& choice, Mode mode);

 private:
  App& app_;
  std::atomic<bool> busy_ = false;
  std::mutex mutex_;  // For those below.
  std::optional<std::pair<ModelChoice, Mode>> used_;
  Clock::time_point used_at_;
  std::jthread thread_;
};

}  // namespace ibid
