#pragma once

#include <string>
#include <vector>

#include "base/file.h"

// What a user pastes to connect a client, and reads about the tools.
namespace ibid::mcp {

struct Setup {
  std::string id;
  std::string client;
  std::string place;  // What to do with the text.
  std::string text;
};

// For clients that start this very program.
std::vector<Setup> command_setups(const Path& vault, bool allow_writes);
Setup http_setup(const std::string& url, const std::string& token);

// docs/tools.md.
std::string tool_manual();

}  // namespace ibid::mcp
