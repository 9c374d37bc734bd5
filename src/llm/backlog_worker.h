#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "llm/runtime.h"

namespace ibid {

// Works off the requested backlogs, one vault at a time, on a thread of low priority. Its end stops
// that thread and waits for it.
class BacklogWorker {
 public:
  BacklogWorker(const Home& home, const RuntimeCallbacks& callbacks)
      : home_(home), callbacks_(callbacks) {}

  // Takes up the next request if the last is done. Never waits.
  void advance();
  const std::optional<Path>& vault() const { return vault_; }

 private:
  void work(const Path& vault, const std::stop_token& stop);

  const Home& home_;
  const RuntimeCallbacks& callbacks_;
  std::optional<Path> vault_;
  std::atomic<bool> done_ = true;
  std::jthread thread_;
};

// One line, with the time, on standard error, which is the runtime's log.
void log_event(std::string_view text);

}  // namespace ibid
