#include "server/privacy_routes.h"

#include <nlohmann/json.hpp>

#include "app/privacy/local_only.h"
#include "app/vaults/workspace.h"
#include "base/error.h"
#include "store/sent_log.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kPage = 50;

Json local_only_json(OpenVault& vault) {
  Json folders = Json::array();
  for (const Path& folder : local_only_folders(vault.app(), vault.root())) {
    const bool is_all = lies_within(vault.root(), folder);
    folders.push_back(is_all ? "" : folder.lexically_relative(vault.root()).native());
  }
  return {{"folders", std::move(folders)}};
}

}  // namespace

void add_privacy_routes(Router& router, Workspace& workspace) {
  App& app = workspace.app();
  router.json("GET", "/api/sent", [&](const Request& request) {
    const SentFilter filter{.conversation = request.value("conversation").value_or(""),
                            .turn = request.value("turn").value_or(""),
                            .before = static_cast<std::int64_t>(request.number("before", 0)),
                            .limit = kPage + 1};
    Json entries = list_sent(app.home(), filter);
    const bool has_more = entries.size() > kPage;
    if (has_more) entries.erase(kPage);
    return Json{{"entries", std::move(entries)}, {"more", has_more}};
  });
  router.json("GET", "/api/sent/body", [&](const Request& request) {
    return Json{
        {"body", sent_body(app.home(), static_cast<std::int64_t>(request.number("id", 0)))}};
  });
  router.json("DELETE", "/api/sent",
              [&](const Request&) { return Json{{"cleared", clear_sent(app.home())}}; });

  router.json("GET", "/api/vaults/:id/local-only", [&](const Request& request) {
    return local_only_json(*workspace.vault(request.parameter("id")));
  });
  router.json("PUT", "/api/vaults/:id/local-only", [&](const Request& request) {
    const auto vault = workspace.vault(request.parameter("id"));
    const Json body = request.json();
    const std::string folder = body.at("folder");
    set_local_only(app, folder.empty() ? vault->root() : checked_path(vault->root(), folder),
                   body.at("local_only").get<bool>());
    return local_only_json(*vault);
  });
}

}  // namespace ibid
