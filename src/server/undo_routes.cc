#include <nlohmann/json.hpp>

#include "app/changes/undo.h"
#include "app/vaults/workspace.h"
#include "app/vaults/writing.h"
#include "server/workspace_routes.h"

namespace ibid {
namespace {

Json undo(Workspace& workspace, const Request& request, const UndoTarget& target) {
  const auto vault = workspace.vault(request.parameter("id"));
  const std::vector<Change> undone = undo_changes(*vault, target);
  workspace.notes_written(vault->id());
  return {{"undone", to_json(undone)}};
}

}  // namespace

void add_undo_routes(Router& router, Workspace& workspace) {
  router.json("GET", "/api/vaults/:id/changes", [&](const Request& request) -> Json {
    const auto vault = workspace.vault(request.parameter("id"));
    return {{"changes", to_json(list_changes(writable(workspace.app().home(), *vault),
                                             request.value("task").value_or("")))}};
  });
  router.json("POST", "/api/vaults/:id/changes/:change/undo", [&](const Request& request) {
    return undo(workspace, request, {.change = change_id(request.parameter("change"))});
  });
  router.json("POST", "/api/vaults/:id/tasks/:task/undo", [&](const Request& request) {
    return undo(workspace, request, {.task = request.parameter("task")});
  });
}

}  // namespace ibid
