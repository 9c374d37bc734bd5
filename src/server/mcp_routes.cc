#include "server/mcp_routes.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_choice.h"
#include "app/chat_models.h"
#include "app/vaults/workspace.h"
#include "base/text.h"
#include "mcp/setup.h"

namespace ibid {
namespace {

std::optional<ModelChoice> model_named(App& app, const std::string& name) {
  return name.empty() ? model_in_use(app) : ModelChoice::parse(name);
}

mcp::ServerSpec server_from(const Json& body) {
  mcp::ServerSpec spec{.name = body.at("name"),
                       .variables = body.value("variables", std::vector<std::string>()),
                       .token_variable = body.value("token_variable", "")};
  spec.timeout_seconds = body.value("timeout", spec.timeout_seconds);
  const std::string target(trim(body.at("target").get_ref<const std::string&>()));
  if (ascii_lower(target).starts_with("http://") || ascii_lower(target).starts_with("https://")) {
    spec.url = target;
  } else {
    spec.command = mcp::words_of_command(target);
    spec.folder = user_folder();
  }
  return spec;
}

}  // namespace

void add_mcp_routes(Router& router, Workspace& workspace, std::function<std::string()> url,
                    std::string token) {
  App& app = workspace.app();
  router.json("GET", "/api/tools", [&](const Request& request) {
    return tool_choice_json(app, model_named(app, request.value("model").value_or("")));
  });
  router.json("PATCH", "/api/tools", [&](const Request& request) {
    const Json body = request.json();
    const auto model = model_named(app, body.value("model", ""));
    if (!model) fail(Fault::usage, "tools are chosen for a model, and none is in use");
    switch_tools(app, *model, body.at("names"), body.at("on"));
    return tool_choice_json(app, model);
  });
  router.json("POST", "/api/tools/servers", [&](const Request& request) {
    return add_server(app, server_from(request.json()), request.stop);
  });
  router.json("POST", "/api/tools/servers/:name/test", [&](const Request& request) {
    return test_server(app, request.parameter("name"), request.stop);
  });
  router.json("DELETE", "/api/tools/servers/:name", [&](const Request& request) {
    remove_server(app, request.parameter("name"));
    return Json();
  });
  router.json(
      "GET", "/api/vaults/:id/mcp",
      [&, url = std::move(url), token = std::move(token)](const Request& request) {
        const auto vault = workspace.vault(request.parameter("id"));
        auto setups = mcp::command_setups(vault->root(), request.number("allow_writes", 0) != 0);
        setups.push_back(mcp::http_setup(url() + "?vault=" + vault->id(), token));
        Json clients;
        for (const mcp::Setup& one : setups) {
          clients.push_back(
              {{"id", one.id}, {"name", one.client}, {"place", one.place}, {"text", one.text}});
        }
        return Json{{"clients", clients}};
      });
}

}  // namespace ibid
