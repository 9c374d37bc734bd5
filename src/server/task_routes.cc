#include <nlohmann/json.hpp>

#include "app/assistant/reminders.h"
#include "app/assistant/tool_access.h"
#include "app/vaults/workspace.h"
#include "server/workspace_routes.h"

namespace ibid {

void add_task_routes(Router& router, Workspace& workspace) {
  router.json("GET", "/api/vaults/:id/reminders", [&](const Request& request) {
    const auto vault = user_access(workspace.vault(request.parameter("id")));
    Json list = Json::array();
    for (const Reminder& reminder : reminders_in(*vault)) {
      list.push_back({{"key", reminder.key},
                      {"vault", vault->id()},
                      {"text", reminder.text},
                      {"at", reminder.at.time_since_epoch().count()},
                      {"span", span_json(reminder.span, workspace)}});
    }
    return Json{{"reminders", std::move(list)}};
  });
  router.json("POST", "/api/vaults/:id/reminders/done", [&](const Request& request) {
    const auto vault = user_access(workspace.vault(request.parameter("id")));
    const Json body = request.json();
    finish_reminder(*vault, body.at("path").get<std::string>(), body.at("key").get<std::string>());
    workspace.notes_written(vault->id());
    return Json();
  });
}

}  // namespace ibid
