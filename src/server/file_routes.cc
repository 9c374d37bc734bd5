#include "server/workspace_routes.h"

namespace ibid {

void add_file_routes(Router&, Workspace&) {}

}  // namespace ibid
