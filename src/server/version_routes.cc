#include "server/workspace_routes.h"

namespace ibid {

void add_version_routes(Router&, Workspace&) {}

}  // namespace ibid
