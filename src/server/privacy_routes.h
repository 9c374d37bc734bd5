#pragma once

#include "server/routes.h"

namespace ibid {

// The calls of docs/privacy.md.
void add_privacy_routes(Router& router, Workspace& workspace);

}  // namespace ibid
