#include "app/assistant/mcp_register.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ibid {
namespace {

constexpr int kVersion = 1;

Path file_of(const Home& home) { return home.data / "tools.json"; }

Json stored(const ToolRegister::Server& server) {
  Json json = to_json(server.spec);
  json["about"] = server.catalogue.about;
  json["protocol"] = server.catalogue.protocol;
  json["skipped"] = server.catalogue.skipped;
  json["tools"] = Json::array();
  for (const mcp::RemoteTool& tool : server.catalogue.tools) {
    json["tools"].push_back(
        {{"name", tool.name}, {"description", tool.description}, {"schema", tool.schema}});
  }
  return json;
}

ToolRegister::Server server_from(const Json& json) {
  ToolRegister::Server server{
      mcp::server_from(json),
      {.about = json.at("about"), .protocol = json.at("protocol"), .skipped = json.at("skipped")}};
  for (const Json& tool : json.at("tools")) {
    server.catalogue.tools.push_back({tool.at("name"), tool.at("description"), tool.at("schema")});
  }
  return server;
}

}  // namespace

bool ToolRegister::Choice::has(const std::string& server, const std::string& tool) const {
  const std::string name = formatted("{}/{}", server, tool);
  return on.contains(name) || (on.contains(server) && !off.contains(name));
}

void ToolRegister::Choice::forget(const std::string& server) {
  const auto is_its_tool = [&](const std::string& name) { return name.starts_with(server + "/"); };
  on.erase(server);
  std::erase_if(on, is_its_tool);
  std::erase_if(off, is_its_tool);
}

ToolRegister::Server& ToolRegister::server(const std::string& name) {
  for (Server& one : servers) {
    if (one.spec.name == name) return one;
  }
  fail(Fault::not_found, "there is no tool or MCP server \"{}\"; see `ibid tools list`", name);
}

ToolRegister ToolRegister::read(const Home& home) {
  const Path file = file_of(home);
  const auto text = read_file_if_present(file);
  ToolRegister all;
  if (!text) return all;
  try {
    const Json json = parse_json(*text, file.native());
    if (json.at("version") != Json(kVersion)) {
      fail(Fault::damaged, "{} was written by a newer ibid", file.native());
    }
    for (const Json& server : json.at("servers")) all.servers.push_back(server_from(server));
    for (const auto& [model, choice] : json.at("models").items()) {
      all.models[model] = {choice.at("on"), choice.at("off")};
    }
  } catch (const Json::exception&) {
    fail(Fault::damaged, "{} is damaged; mend it, or delete it and add the servers again",
         file.native());
  }
  return all;
}

void ToolRegister::change(const Home& home, const std::function<void(ToolRegister&)>& edit) {
  const FileLock lock = FileLock::take(home.data / "tools.lock", {});
  ToolRegister all = read(home);
  edit(all);
  Json json = {{"version", kVersion}, {"servers", Json::array()}, {"models", Json::object()}};
  for (const Server& server : all.servers) json["servers"].push_back(stored(server));
  for (const auto& [model, choice] : all.models) {
    json["models"][model] = {{"on", choice.on}, {"off", choice.off}};
  }
  replace_file(file_of(home), json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace ibid
