#include "server/query_routes.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/insight/queries.h"
#include "app/vaults/workspace.h"

namespace ibid {
namespace {

constexpr std::size_t kUsualRows = 50;
constexpr std::size_t kMostRows = 2'000;

// A mistake is part of the answer, since a page shows it in the query's place.
Json result_of(const Request& request, Workspace& workspace, VaultAccess& access) {
  const QueriedVault vault = queried(access, {.stop = request.stop});
  const std::string text = query_from(vault, request.required("q"));
  try {
    if (request.value("format") == "csv") return {{"csv", csv_of(run_query(vault, text))}};
    const QueryPage page{request.number("skip", 0),
                         std::min(request.number("limit", kUsualRows), kMostRows)};
    return to_json(run_query(vault, text, page),
                   [&](const Span& span) { return span_json(span, workspace); });
  } catch (const QueryError& error) {
    return {{"query", text},
            {"mistake", {{"reason", error.reason}, {"start", error.start}, {"end", error.end}}}};
  }
}

}  // namespace

void add_query_routes(Router& router, Workspace& workspace) {
  const auto access = [&workspace](const Request& request) {
    return user_access(workspace.vault(request.parameter("id")));
  };
  const auto writing = [&](const char* pattern, std::int64_t (*write)(VaultAccess&, const Json&)) {
    router.json("POST", pattern, [=, &workspace](const Request& request) {
      const auto vault = access(request);
      const std::int64_t change = write(*vault, request.json());
      workspace.notes_written(vault->id());
      return change == 0 ? Json() : Json{{"change", std::to_string(change)}};
    });
  };
  router.json("GET", "/api/vaults/:id/query", [=, &workspace](const Request& request) {
    return result_of(request, workspace, *access(request));
  });
  router.json("GET", "/api/vaults/:id/query/pins", [=](const Request& request) {
    Json pins = Json::array();
    for (const auto& [query, title] : pinned_queries(*access(request))) {
      pins.push_back({{"query", query}, {"title", title}});
    }
    return Json{{"pins", std::move(pins)}};
  });
  writing("/api/vaults/:id/query/pins", [](VaultAccess& vault, const Json& body) {
    return pin_query(
        vault, body.at("query").get<std::string>(),
        body.value("pinned", true) ? std::optional(body.value("title", "")) : std::nullopt);
  });
  writing("/api/vaults/:id/query/keep", [](VaultAccess& vault, const Json& body) {
    return keep_query_in(vault, body.at("path").get<std::string>(),
                         body.at("query").get<std::string>());
  });
  writing("/api/vaults/:id/query/tick", [](VaultAccess& vault, const Json& body) {
    return tick_task(vault,
                     {body.at("path"), body.at("hash"), body.at("start"), body.value("plain", "")},
                     body.at("done"));
  });
}

}  // namespace ibid
