#include "server/workspace_routes.h"

namespace ibid {

void add_undo_routes(Router&, Workspace&) {}

}  // namespace ibid
