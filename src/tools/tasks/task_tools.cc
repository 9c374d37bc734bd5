#include "tools/registry.h"

namespace ibid {

std::vector<Tool> task_tools() { return {}; }

}  // namespace ibid
