#pragma once

#include <span>
#include <vector>

#include "tools/tool.h"

namespace ibid {

// In an order that never changes, so that a model's prompt stays cached.
std::span<const Tool> built_in_tools();

// Its groups.
std::vector<Tool> read_tools();
std::vector<Tool> note_tools();
std::vector<Tool> file_tools();
std::vector<Tool> task_tools();
std::vector<Tool> memory_tools();
std::vector<Tool> help_tools();

}  // namespace ibid
