#pragma once

#include "tools/tool.h"

namespace ibid {

std::vector<Tool> graph_tools();

}  // namespace ibid
