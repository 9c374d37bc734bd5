#pragma once

#include <vector>

#include "app/app.h"
#include "tools/tool.h"

namespace ibid {

// The built-in tools that are not switched off for the model, in the registry's order, and then
// those of the MCP servers that are bound to it (Effect::network, with a `schema`). Cheap: no
// server is reached until one of its calls is approved. The tools may outlive the app.
std::vector<Tool> tools_for(App& app, const ModelChoice& model);

}  // namespace ibid
