#include "tools/registry.h"

namespace ibid {

std::span<const Tool> built_in_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto group :
         {read_tools, note_tools, file_tools, task_tools, memory_tools, help_tools}) {
      all.append_range(group());
    }
    return all;
  }();
  return tools;
}

}  // namespace ibid
