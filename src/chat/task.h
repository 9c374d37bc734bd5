#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "store/turn_record.h"
#include "tools/toolbox.h"

namespace ibid {

// What the user adds while a task runs. Safe on many threads.
class Steering {
 public:
  // `on_added` is never called once this is closed.
  explicit Steering(std::function<void(std::string_view)> on_added = {})
      : on_added_(std::move(on_added)) {}

  // False if the model will read no more.
  bool add(std::string_view text);
  bool has_any() const;
  std::vector<std::string> take();
  // False, and it stays open, if something is still unread.
  bool close_if_read();
  // Gives what was never read.
  std::vector<std::string> close();

 private:
  const std::function<void(std::string_view)> on_added_;
  mutable std::mutex mutex_;
  std::vector<std::string> unread_;
  bool closed_ = false;
};

struct TaskLimits {
  int steps = 1;
  int calls = 0;
  std::chrono::seconds time{0};
};

// A call of a paused task, for the turn that goes on with it.
struct EarlierCall {
  std::string tool;
  std::string arguments;
  std::string result;
  bool is_lookup = false;  // It can be made again unseen.
};

// What a model may do in one turn.
struct Equipment {
  Mode mode = Mode::notes;
  bool through_json = false;  // See with_json_tools.
  ToolSetting tools;          // Holds only those of the mode.
  TaskLimits limits;
  std::vector<EarlierCall> earlier;
  // Gets the tool's whole result after each call, of which the event has only the start.
  std::function<void(const ToolResult& result)> on_result;
  std::string instructions;  // See Prefix.
};

}  // namespace ibid
