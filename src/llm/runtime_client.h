#pragma once

#include <optional>
#include <string>

#include "llm/channel.h"
#include "llm/connect.h"
#include "llm/reply_builder.h"

// What a client and the runtime say to each other, one conversation a connection:
//
//   lease MODELS_FOLDER MODEL KEEP_SECONDS   [queued], then: granted URL warm|cold, or: failed WHY
//     read                                   (the engine is past the prompt)
//   status                                   PID MODEL UNLOADS_IN ANSWERING VAULT
//   restart                                  (the engine ends; the next lease gets a new one)
//   stop                                     (the connection closes when all has ended)
//
// Backlog requests are files, so that they need no runtime yet; a connection then wakes it.
namespace ibid {

inline Path runtime_socket(const Home& home) { return home.runtime / "socket"; }
inline Path runtime_engine_folder(const Home& home) { return home.runtime / "engine"; }
inline Path backlog_requests(const Home& home) { return home.runtime / "backlog"; }

// Whose children the engine's processes are. The runtime need not answer for this.
std::optional<int> runtime_process(const Home& home);
// Returns once the engine has gone.
void restart_engine(const Home& home, const std::stop_token& stop);

// The engine, for one request; others wait in line. The engine cannot be interrupted while it reads
// a prompt, so a lease that ends before prompt_was_read(), even by a kill, ends the engine too.
class EngineLease {
 public:
  // Starts the runtime and the engine as needed, and tells `on_wait` what takes time.
  EngineLease(const Home& home, const std::string& model, const ModelOptions& options,
              const DeltaSink& on_wait, const std::stop_token& stop);

  const std::string& url() const { return url_; }
  void prompt_was_read();
  bool was_prompt_read() const { return read_; }
  // Throws if the engine went away because the runtime was told to stop.
  void check_not_revoked();

 private:
  std::optional<Channel> channel_;
  std::string url_;
  bool read_ = false;
};

}  // namespace ibid
