#include "tools/registry.h"

namespace ibid {

std::vector<Tool> read_tools() { return {}; }

}  // namespace ibid
