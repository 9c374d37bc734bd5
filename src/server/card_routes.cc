#include <nlohmann/json.hpp>

#include "app/vaults/workspace.h"
#include "server/workspace_routes.h"

namespace ibid {

void add_card_routes(Router& router, Workspace& workspace) {
  router.json("POST", "/api/cards/:id", [&](const Request& request) {
    workspace.cards().answer(request.parameter("id"), request.json());
    return Json();
  });
  router.json("PATCH", "/api/cards/:id", [&](const Request& request) {
    return workspace.cards().amend(request.parameter("id"), request.json().at("arguments"));
  });
}

}  // namespace ibid
