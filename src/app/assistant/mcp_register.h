#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/home.h"
#include "connectors/client.h"

namespace ibid {

// The MCP servers that were added, and each model's choice of tools: tools.json in the data folder.
struct ToolRegister {
  struct Server {
    mcp::ServerSpec spec;
    mcp::Catalogue catalogue;
  };
  // Built-in tools are on unless listed, and a server's tools follow the server unless listed.
  struct Choice {
    std::set<std::string> on;
    std::set<std::string> off;

    bool has(const std::string& server, const std::string& tool) const;
    void forget(const std::string& server);
  };

  std::vector<Server> servers;
  std::map<std::string, Choice> models;

  // Throws Fault::not_found.
  Server& server(const std::string& name);

  static ToolRegister read(const Home& home);
  // Under a lock between processes. If `edit` throws, nothing is written.
  static void change(const Home& home, const std::function<void(ToolRegister&)>& edit);
};

}  // namespace ibid
