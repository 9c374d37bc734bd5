#pragma once

#include "server/routes.h"

namespace ibid {

// The calls of docs/help.md.
void add_help_routes(Router& router, Workspace& workspace);

}  // namespace ibid
