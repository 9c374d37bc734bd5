#pragma once

#include "app/app.h"
#include "server/routes.h"

namespace ibid {

// The calls of docs/web-search.md.
void add_web_search_routes(Router& router, App& app);

}  // namespace ibid
