#pragma once

#include "server/routes.h"

namespace ibid {

// The calls of docs/keys.md.
void add_connection_routes(Router& router, Workspace& workspace);

}  // namespace ibid
