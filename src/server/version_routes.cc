#include <nlohmann/json.hpp>

#include "app/changes/versions.h"
#include "app/vaults/workspace.h"
#include "server/workspace_routes.h"
#include "vault/paths.h"

// See docs/versions.md.
namespace ibid {
namespace {

std::string checked(const OpenVault& vault, const std::string& path) {
  return checked_path(vault.root(), path).lexically_relative(vault.root());
}

Json list(OpenVault& vault, const Request& request) {
  const std::string path = checked(vault, request.required("path"));
  return {{"versions", to_json(list_versions(vault, path, {.stop = request.stop}))},
          {"days", vault.settings().number(setting::kKeepVersions)}};
}

Json compare(OpenVault& vault, const Request& request) {
  return compare_version(vault, checked(vault, request.required("path")),
                         version_id(request.parameter("version")));
}

Json restore(OpenVault& vault, const Request& request) {
  const Json body = request.json();
  const auto change =
      restore_version(vault, checked(vault, body.at("path")),
                      version_id(request.parameter("version")), body.at("hash").get<std::string>());
  vault.freshen({.stop = request.stop});
  return change ? Json{{"change", *change}} : Json::object();
}

Json purge(OpenVault& vault, const Request& request) {
  const std::string path = checked(vault, request.json().at("path"));
  return {{"summary", summary_of(purge_note(vault, path, {.stop = request.stop}))}};
}

}  // namespace

void add_version_routes(Router& router, Workspace& workspace) {
  const auto add = [&](const char* method, const char* pattern,
                       Json (*call)(OpenVault&, const Request&)) {
    router.json(method, pattern, [&workspace, call](const Request& request) {
      return call(*workspace.vault(request.parameter("id")), request);
    });
  };
  add("GET", "/api/vaults/:id/versions", list);
  add("GET", "/api/vaults/:id/versions/:version", compare);
  add("POST", "/api/vaults/:id/versions/:version/restore", restore);
  add("POST", "/api/vaults/:id/purge", purge);
}

}  // namespace ibid
