#pragma once

#include <string>
#include <vector>

#include "tools/toolbox.h"

namespace ibid {

// Which of a task's tools the model is shown. Any of them may be called.
class ToolMenu {
 public:
  // A small model starts with the everyday tools, and one that asks for the rest. Tools never take
  // more than a share of the context.
  ToolMenu(const ToolSetting& setting, const ChatModel& model);
  ToolMenu(const ToolMenu&) = delete;
  ToolMenu& operator=(const ToolMenu&) = delete;

  // The same for the same tools and model, until add() puts more at the end.
  const std::vector<ToolSpec>& shown() const { return shown_; }
  // How many the context had no room for at the start.
  std::size_t crowded_out() const { return crowded_out_; }
  // Those that exist and have room. Returns their names.
  std::vector<std::string> add(std::span<const std::string> names);
  // The tool that calls add(), if any is not shown.
  std::optional<Tool> asking_tool();

 private:
  bool show(const ToolSpec& spec, int room);

  const int context_tokens_;
  std::vector<ToolSpec> all_;
  std::vector<ToolSpec> shown_;
  std::vector<std::string> rest_;
  std::size_t crowded_out_ = 0;
};

}  // namespace ibid
