#pragma once

#include <functional>
#include <string>

#include "server/routes.h"

namespace ibid {

// The calls of docs/mcp.md. `url` and `token` are what a client needs to reach /mcp.
void add_mcp_routes(Router& router, Workspace& workspace, std::function<std::string()> url,
                    std::string token);

}  // namespace ibid
