#include "server/workspace_routes.h"

namespace ibid {

void add_task_routes(Router&, Workspace&) {}

}  // namespace ibid
