#pragma once

#include "server/routes.h"

namespace ibid {

void add_topic_routes(Router& router, Workspace& workspace);

}  // namespace ibid
