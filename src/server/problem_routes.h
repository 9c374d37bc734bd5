#pragma once

#include "server/routes.h"

namespace ibid {

void add_problem_routes(Router& router, Workspace& workspace);

}  // namespace ibid
