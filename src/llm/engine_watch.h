#pragma once

#include "llm/connect.h"

// Telling a local engine that hangs from one that is only slow, and starting it again.
namespace ibid {

struct EngineWatch {
  Millis patience;
  // Is told, on another thread, that the engine has neither written, computed nor read from the
  // disk for that long, and again when that ends.
  std::function<void(bool stalled)> on_change;
};

// Watches the built-in engine or this machine's Ollama while it replies. Any other model is
// returned as it is, and an engine whose processes cannot be seen never counts as stalled.
std::unique_ptr<ChatModel> with_engine_watch(std::unique_ptr<ChatModel> model,
                                             const ModelChoice& choice, const Home& home,
                                             EngineWatch watch);

// Each reply that is stalled now, in any process, restarts its engine and asks again.
void request_restart(const Home& home);

}  // namespace ibid
