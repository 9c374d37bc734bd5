#include "tools/registry.h"

namespace ibid {

std::vector<Tool> file_tools() { return {}; }

}  // namespace ibid
