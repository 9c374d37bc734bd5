#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "connectors/line_child.h"

// The client's end of the Agent Client Protocol, version 1.
namespace ibid::acp {

struct Launch {
  std::string label;  // For messages.
  std::vector<std::string> command;
  Path folder;
  Variables variables;
  Millis patience{0};                               // The longest silence.
  std::function<std::string(std::string)> blanked;  // Rids its errors of secrets.
};

// What happens during a prompt. Nothing in the JSON is trusted, not even its shape.
struct Listener {
  std::function<void(const Json& update)> on_update;  // A `SessionUpdate`.
  std::function<bool(const Json& call)> permits;      // A `ToolCallUpdate`, for this once.
};

class SignInRequired : public Error {
 public:
  explicit SignInRequired(const std::string& message) : Error(Fault::unavailable, message) {}
};

// A running agent with one session. ibid offers it no files, terminal or servers of its own. Calls
// throw SignInRequired, Fault::timeout, Fault::cancelled, and Fault::unavailable for its errors.
class Agent {
 public:
  explicit Agent(Launch launch);

  // Goes on with the earlier session if there is one and the agent can. Returns the session's id.
  std::string open_session(const std::string& earlier, const std::stop_token& stop);
  // Takes the first of these that it has. False if it has none.
  bool choose_mode(std::span<const std::string_view> wanted, const std::stop_token& stop);
  // Returns the `StopReason`. After a stop it is cancelled, and given a moment to wind up.
  std::string prompt(std::string_view text, const Listener& listener, const std::stop_token& stop);

 private:
  Json request(const char* method, Json params, const std::stop_token& stop,
               const Listener* listener = nullptr);
  Json await_reply(const std::stop_token& stop, const Listener* listener);
  void serve(const Json& message, const std::stop_token& stop, const Listener* listener);
  void send(const Json& message, const std::stop_token& stop);
  void cancel();
  [[noreturn]] void fail_ended();

  const Launch launch_;
  LineChild child_;
  std::int64_t last_id_ = 0;
  std::string session_;
  Json offers_;              // The reply that opened the session.
  Json open_question_;       // The id of a request for permission that is not answered yet.
  bool has_failed_ = false;  // The last request was answered, with an error.
};

}  // namespace ibid::acp
