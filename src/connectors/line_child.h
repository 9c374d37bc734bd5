#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/process.h"
#include "connectors/mcp_wire.h"

namespace ibid {

// Another program that speaks JSON-RPC, one message a line, on its standard input and output. It
// and all that it starts end with this object. For one thread at a time.
class LineChild {
 public:
  // After its input is closed, and before it is killed.
  static constexpr Millis kTimeToLeave{500};

  // Its environment holds `variables` and a few such as PATH and HOME.
  LineChild(const std::vector<std::string>& words, const Path& folder, Variables variables);
  ~LineChild();

  // False if it has gone, or on a stop.
  bool send(const Json& message, const std::stop_token& stop);
  // As LineReader::next(). A line that is not JSON is null: careless programs log here too.
  std::optional<Json> receive(const std::stop_token& stop);
  bool is_alive() { return !is_broken_ && !process_->exit_status(); }
  // "ended with status 1: its last words", which `blanked` is to rid of secrets.
  std::string how_it_ended(const std::function<std::string(std::string)>& blanked);

 private:
  void keep_last_words(const std::stop_token& stop);
  std::optional<int> wait_for_end();

  Descriptor input_;
  Pipe output_;
  Pipe errors_;
  mcp::LineReader lines_{output_.reading.get()};
  std::optional<ProcessGroup> process_;
  bool is_broken_ = false;
  std::atomic<bool> is_silent_ = false;
  std::mutex mutex_;
  std::string last_words_;
  std::jthread listener_;
};

}  // namespace ibid
