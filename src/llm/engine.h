#pragma once

#include <stop_token>
#include <string>

#include "base/process.h"

namespace ibid {

// A private Ollama server on a free loopback port. It sees nothing of the user's own Ollama, and
// it and its runners end with this object or this process.
class Engine {
 public:
  // `folder` is its home, and must not be shared with another engine. Returns once it listens.
  Engine(const Path& models, const Path& folder, const std::stop_token& stop);

  const std::string& url() const { return url_; }
  const Path& models() const { return models_; }
  bool is_running() { return !processes_.exit_status(); }

 private:
  Path models_;
  std::size_t log_start_;
  ProcessGroup processes_;
  std::string url_;
};

Path engine_log(const Path& folder);

// Empties a log that has grown past a megabyte. Returns its size afterwards.
std::size_t bound_log(const Path& log);

}  // namespace ibid
