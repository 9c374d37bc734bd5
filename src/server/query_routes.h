#pragma once

#include "server/routes.h"

namespace ibid {

void add_query_routes(Router& router, Workspace& workspace);

}  // namespace ibid
