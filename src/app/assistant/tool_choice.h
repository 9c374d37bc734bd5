#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/app.h"
#include "connectors/server_spec.h"
#include "tools/tool.h"

// Which tools each model has, and the MCP servers that some come from.
namespace ibid {

// The built-in tools that are not switched off for the model, in the registry's order, and then
// those of the MCP servers that are bound to it (Effect::network, with a `schema`). Cheap: no
// server is reached until one of its calls is approved. The app must outlive the tools.
// web_search is there only if it is on, and sends nothing until a turn has bound it.
std::vector<Tool> tools_for(App& app, const ModelChoice& model);

// `ToolChoice` in docs/mcp.md.
Json tool_choice_json(App& app, const std::optional<ModelChoice>& model);

// Each name is a built-in tool, a whole server, or "server/tool". Throws Fault::not_found for any
// other, and then changes nothing.
void switch_tools(App& app, const ModelChoice& model, const std::vector<std::string>& names,
                  bool on);

// Both read the server's tools, which stay as read until it is tested again, and give its `Server`
// of docs/mcp.md. One that cannot be reached is not added.
Json add_server(App& app, const mcp::ServerSpec& spec, const std::stop_token& stop);
Json test_server(App& app, const std::string& name, const std::stop_token& stop);
void remove_server(App& app, const std::string& name);

}  // namespace ibid
