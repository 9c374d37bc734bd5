#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>

#include "llm/connect.h"

namespace ibid {

// Has a local model load, and read what every prompt starts with, while a question is being typed.
// Safe on many threads.
class Warming {
 public:
  explicit Warming(Home home) : home_(std::move(home)) {}

  // Returns at once. A remote model is sent nothing, and a failure is left for the question to
  // meet.
  void warm(const ModelChoice& choice, const ModelOptions& options);
  // The model now has a longer prompt cached, which warming would cut back.
  void was_asked(const ModelChoice& choice);

 private:
  const Home home_;
  std::atomic<bool> busy_ = false;
  std::mutex mutex_;  // For those below.
  std::optional<ModelChoice> used_;
  Clock::time_point used_at_;
  std::jthread thread_;
};

}  // namespace ibid
