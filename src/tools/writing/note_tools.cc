#include "tools/registry.h"

namespace ibid {

std::vector<Tool> note_tools() { return {}; }

}  // namespace ibid
