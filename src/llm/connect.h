#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/home.h"
#include "llm/model.h"

namespace ibid {

// Which model writes, and where it runs.
struct ModelChoice {
  enum class Provider {
    built_in,    // NAME
    ollama,      // ollama:NAME, or ollama:NAME@URL
    endpoint,    // URL, or URL#NAME: an OpenAI-compatible base, usually ending in /v1
    connection,  // @CONNECTION/NAME: a model of a saved connection
    agent,       // agent:NAME: another program, which `connect` refuses
  };

  Provider provider = Provider::built_in;
  std::string name;  // Empty for an endpoint: the first model that it lists.
  std::string url;   // Empty for Ollama: wherever OLLAMA_HOST points at the time.
  std::string connection;

  // Reads the forms above. Throws Fault::usage.
  static ModelChoice parse(std::string_view text);
  // What `parse` reads back.
  std::string text() const;

  bool operator==(const ModelChoice&) const = default;
};

struct ModelOptions {
  // Lowered to what the model was trained for, where that is known.
  int context_tokens = 8192;
  // The longest wait for the next piece of a reply. Reading a prompt on a CPU is a long silence.
  Millis timeout = std::chrono::minutes(5);
  // How long Ollama or the built-in runtime keeps the model in memory after a reply.
  std::chrono::seconds keep_loaded = std::chrono::minutes(10);
  // One of the model's own levels of reasoning; empty for its default.
  std::string effort;
  // Given every body before it goes to a model that is not local. If it throws, nothing is sent.
  std::function<void(const std::string& url, std::string_view body)> on_send;
};

// Starts and loads nothing, but asks an Ollama about the model, and an endpoint for a name if none
// was chosen. Throws Fault::not_found or Fault::unavailable, saying what to do. An endpoint's key
// is read from IBID_API_KEY. A built-in model answers through the runtime (see llm/runtime.h).
// A saved connection's model needs its key, and is reached through app/connections/reach.h.
std::unique_ptr<ChatModel> connect(const ModelChoice& choice, const ModelOptions& options,
                                   const Home& home, const std::stop_token& stop = {});

}  // namespace ibid
