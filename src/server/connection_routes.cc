#include "server/connection_routes.h"

#include <nlohmann/json.hpp>

#include "app/connections/connection_report.h"
#include "app/vaults/workspace.h"
#include "llm/ollama.h"
#include "store/keyring.h"

namespace ibid {
namespace {

template <typename Value>
std::optional<Value> given(const Json& body, const char* name) {
  if (!body.contains(name)) return std::nullopt;
  return body.at(name).get<Value>();
}

ConnectionChange change_from(const Request& request) {
  const Json body = request.json();
  return {.id = request.parameter("id"),
          .provider = given<std::string>(body, "provider"),
          .url = given<std::string>(body, "address"),
          .key = given<std::string>(body, "key"),
          .key_variable = given<std::string>(body, "key_variable"),
          .allow_http = given<bool>(body, "allow_http"),
          .remote = given<bool>(body, "remote")};
}

}  // namespace

void add_connection_routes(Router& router, Workspace& workspace) {
  App& app = workspace.app();
  router.json("GET", "/api/connections", [&](const Request&) {
    Json connections = Json::array();
    for (const SavedConnection& one : saved_connections(app)) connections.push_back(to_json(one));
    return Json{{"connections", connections},
                {"providers", providers_json()},
                {"keyring_problem", Keyring(app.home()).problem()},
                {"ollama_elsewhere", !ollama_is_on_this_machine()}};
  });
  router.json("PUT", "/api/connections/:id", [&](const Request& request) {
    const Notices notices = save_connection(app, change_from(request), request.stop);
    workspace.feed().post_state();
    Json json = to_json(saved_connection(app, request.parameter("id")));
    json["notices"] = notices;
    return json;
  });
  router.json("POST", "/api/connections/:id/check", [&](const Request& request) {
    const SavedConnection connection = saved_connection(app, request.parameter("id"));
    return to_json(check_connection(app, connection, request.stop));
  });
  router.json("DELETE", "/api/connections/:id", [&](const Request& request) {
    const Notices notices = remove_connection(app, request.parameter("id"), request.stop);
    workspace.feed().post_state();
    return Json{{"notices", notices}};
  });
}

}  // namespace ibid
