#include "server/brief_routes.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/insight/briefs.h"
#include "app/insight/chips.h"
#include "app/vaults/workspace.h"

namespace ibid {
namespace {

constexpr std::size_t kLinesOfASection = 30;
constexpr std::size_t kMostLines = 1'000;
constexpr std::size_t kLongestHash = 128;

template <BriefRequest::Kind kKind>
Json briefing(VaultAccess& vault, const Request& request) {
  vault.freshen(request.stop);
  const std::size_t most =
      std::clamp<std::size_t>(request.number("limit", kLinesOfASection), 1, kMostLines);
  return to_json(
      briefing_of(briefed_vault(vault), {kKind, request.value("when").value_or("")}, most));
}

Json chips(VaultAccess& vault, const Request& request) {
  vault.freshen(request.stop);
  const auto note = vault.read_note(request.required("path"));
  return chips_json(*note, chips_of(vault, note));
}

std::string path_in(VaultAccess& vault, const Json& body) {
  const Draft draft(vault);
  const std::string path = body.at("path");
  if (!draft.has_file(path)) fail(Fault::not_found, "there is no note {}", path);
  return draft.checked(path);
}

Json opened(VaultAccess& vault, const Request& request) {
  const Json body = request.json();
  const std::string hash = body.at("hash");
  if (hash.empty() || hash.size() > kLongestHash) fail(Fault::usage, "that is not a note's hash");
  Versions(vault.writable().data).keep_visit(path_in(vault, body), hash);
  return {};
}

Json dismiss(VaultAccess& vault, const Request& request) {
  const Json body = request.json();
  dismiss_chips(vault, path_in(vault, body), body.at("keys").get<std::vector<std::string>>());
  return {};
}

Json tasks(VaultAccess& vault, const Request& request) {
  const Json body = request.json();
  Json made = make_tasks(vault, path_in(vault, body), body.at("hash").get<std::string>(),
                         body.at("starts").get<std::vector<std::uint32_t>>());
  vault.freshen(request.stop);
  return made;
}

}  // namespace

void add_brief_routes(Router& router, Workspace& workspace) {
  const auto add = [&](const char* method, const char* pattern,
                       Json (*call)(VaultAccess&, const Request&)) {
    router.json(method, pattern, [&workspace, call](const Request& request) {
      return call(*user_access(workspace.vault(request.parameter("id"))), request);
    });
  };
  add("GET", "/api/vaults/:id/briefing/day", briefing<BriefRequest::Kind::day>);
  add("GET", "/api/vaults/:id/briefing/changes", briefing<BriefRequest::Kind::changes>);
  add("GET", "/api/vaults/:id/chips", chips);
  add("POST", "/api/vaults/:id/chips/opened", opened);
  add("POST", "/api/vaults/:id/chips/dismiss", dismiss);
  add("POST", "/api/vaults/:id/chips/tasks", tasks);
}

}  // namespace ibid
