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
  explicit Warming(App& app);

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

// Whether, in any process, a chat was opened, typed in or answered in the last few minutes. The
// engine then holds a conversation, which background work would push out of its cache.
bool chat_is_in_use(const Home& home);
// The mode that the user chose for the chat, if they did.
std::optional<Mode> mode_last_chosen(const Home& home);
// For work that has pushed the chat's prefix out, or may: the next warm() is not skipped.
void note_prefix_lost(const Home& home);

}  // namespace ibid
