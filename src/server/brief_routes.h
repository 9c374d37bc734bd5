#pragma once

#include "server/routes.h"

namespace ibid {

// See docs/briefings.md.
void add_brief_routes(Router& router, Workspace& workspace);

}  // namespace ibid
