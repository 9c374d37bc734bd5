#include <nlohmann/json.hpp>

#include "app/changes/files.h"
#include "app/vaults/workspace.h"
#include "app/vaults/writing.h"
#include "server/workspace_routes.h"
#include "vault/history.h"

namespace ibid {

void add_file_routes(Router& router, Workspace& workspace) {
  router.json("POST", "/api/vaults/:id/files/:action", [&](const Request& request) {
    const std::string& id = request.parameter("id");
    Json done = change_files(workspace.vault(id), request.parameter("action"), request.json(),
                             request.stop);
    workspace.notes_written(id);
    workspace.feed().post_notes(id);
    return done;
  });
  router.json("GET", "/api/vaults/:id/deleted", [&](const Request& request) {
    return deleted_json(workspace.vault(request.parameter("id")));
  });
  router.json("GET", "/api/vaults/:id/moves", [&](const Request& request) {
    const auto vault = workspace.vault(request.parameter("id"));
    const auto after = request.number("after", std::numeric_limits<std::int64_t>::max());
    const RecentMoves recent =
        moves_after(writable(workspace.app().home(), *vault), static_cast<std::int64_t>(after));
    return Json{{"latest", recent.latest}, {"moves", recent.moves}};
  });
}

}  // namespace ibid
