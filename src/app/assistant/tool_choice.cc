#include "app/assistant/tool_choice.h"

#include "tools/registry.h"

namespace ibid {

std::vector<Tool> tools_for(App&, const ModelChoice&) {
  return {built_in_tools().begin(), built_in_tools().end()};
}

}  // namespace ibid
