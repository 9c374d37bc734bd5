#include "server/agent_routes.h"

#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "app/vaults/workspace.h"

namespace ibid {

void add_agent_routes(Router& router, Workspace& workspace) {
  App& app = workspace.app();
  router.json("GET", "/api/agents", [&](const Request&) -> Json {
    Json agents = Json::array();
    for (const AgentState& state : agent_states(app)) agents.push_back(to_json(state));
    return {{"agents", std::move(agents)}, {"terms", kAgentTerms}};
  });
  router.json("PATCH", "/api/agents/:name", [&](const Request& request) {
    const Json body = request.json();
    const std::string name(request.parameter("name"));
    const bool enables = body.value("enabled", false);
    if (enables && !body.value("acknowledged", false)) {
      fail(Fault::usage, "that needs \"acknowledged\": true. {}", kAgentTerms);
    }
    if (body.contains("program")) set_agent_program(app, name, body["program"].get<std::string>());
    if (body.contains("enabled")) enables ? enable_agent(app, name) : disable_agent(app, name);
    return to_json(agent_state(app, name));
  });
  router.json("POST", "/api/agents/:name/check", [&](const Request& request) {
    return to_json(check_agent(app, request.parameter("name"), request.stop));
  });
}

}  // namespace ibid
