#include "server/topic_routes.h"

#include <nlohmann/json.hpp>

#include "app/insight/topics.h"
#include "app/vaults/workspace.h"

namespace ibid {
namespace {

// `only` is a topic's id or keyword, or "loose".
Json list_topics(Workspace& workspace, const Request& request, const std::string& only) {
  const auto vault = workspace.vault(request.parameter("id"));
  const std::size_t notes = request.number("notes", only.empty() ? 3 : SIZE_MAX);
  vault->freshen({.stop = request.stop});
  const auto all = topics_of(*vault, {.stop = request.stop});
  if (only == "loose") return topics_json(*vault, {.loose = all->loose}, notes)["loose"];
  if (!only.empty()) return topic_json(*vault, all->find(only), notes);
  Json json = topics_json(*vault, *all, notes);
  json["on"] = wants_topics(*vault);
  return json;
}

}  // namespace

void add_topic_routes(Router& router, Workspace& workspace) {
  router.json("GET", "/api/vaults/:id/topics",
              [&](const Request& request) { return list_topics(workspace, request, ""); });
  router.json("GET", "/api/vaults/:id/topics/:topic", [&](const Request& request) {
    return list_topics(workspace, request, request.parameter("topic"));
  });
}

}  // namespace ibid
