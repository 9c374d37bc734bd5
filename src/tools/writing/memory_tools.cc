#include "tools/registry.h"

namespace ibid {

std::vector<Tool> memory_tools() { return {}; }

}  // namespace ibid
