#include "server/workspace_routes.h"

namespace ibid {

void add_mcp_routes(Router&, Workspace&) {}

}  // namespace ibid
