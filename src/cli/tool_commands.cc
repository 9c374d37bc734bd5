#include <nlohmann/json.hpp>

#include "app/assistant/tool_choice.h"
#include "app/chat_models.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "mcp/setup.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kDescriptionBytes = 70;

std::optional<ModelChoice> model_meant(App& app, const Call& call) {
  return call.model.empty() ? model_in_use(app) : ModelChoice::parse(call.model);
}

void print_tool(const std::string& prefix, const Json& tool, bool with_state) {
  const std::string whole = collapse_spaces(tool.value("description", ""));
  const std::string_view start = clip(whole, kDescriptionBytes);
  const bool is_on = tool.value("on", false);
  if (with_state) write(stdout, is_on ? "on " : "off", is_on ? Style::good : Style::dim);
  write(stdout, formatted("  {:<24} ", prefix + tool.value("name", "")));
  print(formatted("{}{}", start, start.size() < whole.size() ? "…" : ""), Style::dim);
}

void print_server(const Json& server, bool with_state) {
  const std::string name = server["name"];
  print(formatted("{}: {}", name, server.value("target", "")), Style::bold);
  print(formatted("{}, MCP {}, {}", server.value("about", ""), server.value("protocol", ""),
                  count_of(server["tools"].size(), "tool")));
  for (const Json& tool : server["tools"]) print_tool(name + "/", tool, with_state);
  for (const Json& why : server["skipped"]) {
    print("Left out: " + why.get<std::string>(), Style::caution);
  }
}

int report(const Call& call, const Json& server) {
  if (call.json) {
    print_json(server);
  } else {
    print_server(server, false);
  }
  return 0;
}

int switch_to(const Call& call, bool on) {
  App app(call.home);
  const auto model = model_meant(app, call);
  if (!model) fail(Fault::usage, "tools are chosen for a model; name one with --model");
  switch_tools(app, *model, call.notes, on);
  tell(formatted("{} for {}: {}.", on ? "On" : "Off", model->text(), join(call.notes, ", ")));
  return 0;
}

}  // namespace

int tools_list(const Call& call) {
  App app(call.home);
  const Json choice = tool_choice_json(app, model_meant(app, call));
  if (call.json) {
    print_json(choice);
    return 0;
  }
  const bool has_model = choice.contains("model");
  print(has_model ? "Built in, for " + choice.value("model", "") : "Built in", Style::bold);
  for (const Json& tool : choice["built_in"]) print_tool("", tool, has_model);
  for (const Json& server : choice["servers"]) {
    print("");
    print_server(server, has_model);
  }
  return 0;
}

int tools_on(const Call& call) { return switch_to(call, true); }
int tools_off(const Call& call) { return switch_to(call, false); }

int tools_add(const Call& call) {
  App app(call.home);
  const Interrupt interrupt;
  const mcp::ServerSpec spec{.name = call.text,
                             .command = call.command,
                             .folder = std::filesystem::current_path(),
                             .variables = call.variables,
                             .url = call.endpoint,
                             .token_variable = call.value,
                             .timeout_seconds = call.seconds};
  report(call, add_server(app, spec, interrupt.token()));
  if (!call.json) tell(formatted("No model has these yet. Run: ibid tools on {}", spec.name));
  return 0;
}

int tools_test(const Call& call) {
  App app(call.home);
  const Interrupt interrupt;
  return report(call, test_server(app, call.text, interrupt.token()));
}

int tools_remove(const Call& call) {
  App app(call.home);
  remove_server(app, call.text);
  return 0;
}

int tools_manual(const Call&) {
  write(stdout, mcp::tool_manual());
  return 0;
}

}  // namespace ibid::cli
