#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"

namespace ibid::mcp {

// How to reach another program's MCP server. It holds the names of secrets, never their values.
struct ServerSpec {
  std::string name;

  // One that speaks on standard input and output.
  std::vector<std::string> command;
  Path folder;                         // In which it is started.
  std::vector<std::string> variables;  // Passed on, beside a few such as PATH and HOME.

  // Or one that speaks Streamable HTTP.
  std::string url;
  std::string token_variable;

  int timeout_seconds = 60;

  bool operator==(const ServerSpec&) const = default;
};

// Throws Fault::usage, saying what is wrong.
void check(const ServerSpec& spec);

Json to_json(const ServerSpec& spec);
ServerSpec server_from(const Json& json);

// The value of a variable that the server needs. Throws Fault::usage if it is not set.
std::string secret(const ServerSpec& spec, const std::string& variable);
// The text with the values of the server's variables blanked, in case that it repeats them.
std::string without_secrets(const ServerSpec& spec, std::string text);

// Between a command's words and one line with a shell's quotes. Only a leading ~/ is expanded.
std::vector<std::string> words_of_command(std::string_view line);
std::string command_line(const std::vector<std::string>& words);

}  // namespace ibid::mcp
