#include "mcp/setup.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/home.h"
#include "base/process.h"
#include "base/text.h"
#include "connectors/server_spec.h"
#include "tools/registry.h"

namespace ibid::mcp {
namespace {

std::vector<std::string> serving_command(const Path& vault, bool allow_writes) {
  std::vector<std::string> words;
  // Clients pass few variables on, and without these the app's folders would not be found.
  for (const char* name :
       {"IBID_HOME", "IBID_MODELS", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"}) {
    if (const auto value = environment(name)) {
      words.push_back(formatted("{}={}", name, absolute(Path(*value)).native()));
    }
  }
  if (!words.empty()) words.insert(words.begin(), "/usr/bin/env");
  words.insert(words.end(), {executable_path(), "mcp", "--vault", vault});
  if (allow_writes) words.emplace_back("--allow-writes");
  return words;
}

std::string listed_under(const char* key, Json server) {
  Json file;
  file[key]["ibid"] = std::move(server);
  return file.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char c : collapse_spaces(text)) {
    if (c == '|' || c == '<') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string entry_of(const Tool& tool) {
  constexpr std::array kTypes = {"text", "number", "true or false", "list of texts",
                                 "text or list"};
  std::string text = formatted("\n### `{}`\n\n{}\n", tool.name, cell(tool.description));
  if (tool.needs_chat) text += "\nNot offered over MCP.\n";
  if (!tool.parameters.empty()) text += "\n| argument | takes | meaning |\n|---|---|---|\n";
  for (const Parameter& parameter : tool.parameters) {
    std::vector<std::string> choices;
    for (const auto choice : split(parameter.choices, '|')) {
      choices.push_back(formatted("`{}`", choice));
    }
    text +=
        formatted("| `{}`{} | {} | {} |\n", parameter.name, parameter.required ? " (required)" : "",
                  parameter.choices.empty() ? kTypes.at(std::to_underlying(parameter.type))
                                            : join(choices, ", "),
                  cell(parameter.help));
  }
  return text;
}

}  // namespace

std::vector<Setup> command_setups(const Path& vault, bool allow_writes) {
  const std::vector<std::string> words = serving_command(vault, allow_writes);
  const std::string line = command_line(words);
  Json server = {{"command", words.front()}, {"args", std::vector(words.begin() + 1, words.end())}};
  const std::string usual = listed_under("mcpServers", server);
  server["type"] = "stdio";
  return {
      {"claude-code", "Claude Code", "Run this in a terminal",
       "claude mcp add --scope user ibid -- " + line},
      {"claude-desktop", "Claude Desktop", "Add this to claude_desktop_config.json", usual},
      {"codex", "Codex", "Run this in a terminal", "codex mcp add ibid -- " + line},
      {"cursor", "Cursor", "Add this to ~/.cursor/mcp.json", usual},
      {"gemini", "Gemini CLI", "Add this to ~/.gemini/settings.json", usual},
      {"lm-studio", "LM Studio", "Add this under Program, Install, Edit mcp.json", usual},
      {"vscode", "VS Code", "Add this to .vscode/mcp.json", listed_under("servers", server)},
      {"other", "Another client", "Have it start this command", line},
  };
}

Setup http_setup(const std::string& url, const std::string& token) {
  return {"http", "Another client, over HTTP",
          "Give it this address and header, which work while ibid runs",
          listed_under("mcpServers", {{"type", "http"},
                                      {"url", url},
                                      {"headers", {{"Authorization", "Bearer " + token}}}})};
}

std::string tool_manual() {
  struct Group {
    const char* title;
    const char* rule;
    Effect first;
    Effect last;
  };
  constexpr std::array kGroups = {
      Group{"Reading", "These never ask.", Effect::read, Effect::read},
      Group{"Changing", "These ask, unless you have allowed them, and can be [undone](undo.md).",
            Effect::write, Effect::write},
      Group{"Asking every time", "No grant covers these.", Effect::remove, Effect::network}};
  std::string text =
      "# Tools\n\n"
      "What [the assistant](assistant.md) and [MCP clients](mcp.md) can call. Where several vaults "
      "are open,\neach tool also takes `vault`. This page is the output of `ibid tools manual`. "
      "More is "
      "in\n[reading](reading.md), [editing](editing.md), [files](files.md) and "
      "[tasks](tasks.md).\n";
  for (const Group& group : kGroups) {
    text += formatted("\n## {}\n\n{}\n", group.title, group.rule);
    for (const Tool& tool : built_in_tools()) {
      if (tool.effect >= group.first && tool.effect <= group.last) text += entry_of(tool);
    }
  }
  return text;
}

}  // namespace ibid::mcp
