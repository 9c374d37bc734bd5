#pragma once

#include "server/workspace_routes.h"

namespace ibid {

// The calls of docs/agents.md.
void add_agent_routes(Router& router, Workspace& workspace);

}  // namespace ibid
