#include "server/graph_routes.h"

#include <nlohmann/json.hpp>

#include "app/insight/graph.h"
#include "app/insight/related.h"
#include "app/vaults/workspace.h"
#include "insight/graph/graphs.h"

// The calls of docs/graph.md.
namespace ibid {
namespace {

constexpr std::size_t kMostRelated = 100;
constexpr std::size_t kMostAround = 1000;

bool by_topic(const Request& request) { return request.number("topics", 0) != 0; }

std::string graph(OpenVault& vault, const Request& request) {
  const GraphWish wish{request.value("around").value_or(""), request.number("depth", 1),
                       by_topic(request),
                       std::min(request.number("limit", GraphWish().most), kMostAround)};
  return scene_json(graph_of(vault, wish, {.stop = request.stop}).scene);
}

std::string timeline(OpenVault& vault, const Request& request) {
  const TimelineWish wish{request.value("unit").value_or(""), request.value("when").value_or(""),
                          request.number("dated", 0) != 0};
  return scene_json(timeline_of(vault, wish, by_topic(request), {.stop = request.stop}).scene);
}

Json matches(OpenVault& vault, const Request& request) {
  return {
      {"paths", notes_matching(*vault.index().snapshot(), *vault.names(), request.required("q"))}};
}

Json move_notes(OpenVault& vault, const Request& request) {
  const Json body = request.json();
  std::vector<std::pair<std::string, PlanePoint>> places;
  for (const Json& note : body.at("notes")) {
    places.emplace_back(note.at("path").get<std::string>(),
                        PlanePoint{note.at("x").get<float>(), note.at("y").get<float>()});
  }
  keep_places(places, by_topic(request), vault.index().folder());
  return {};
}

Json arrange_anew(OpenVault& vault, const Request& request) {
  forget_places(by_topic(request), vault.index().folder());
  return {};
}

Json related(OpenVault& vault, const Request& request) {
  return related_json(notes_related_to(vault, request.required("path"),
                                       std::min(request.number("limit", 10), kMostRelated)));
}

}  // namespace

void add_graph_routes(Router& router, Workspace& workspace) {
  const auto in_vault = [&workspace](auto call) {
    return [&workspace, call](const Request& request) {
      return call(*workspace.vault(request.parameter("id")), request);
    };
  };
  router.json_text("/api/vaults/:id/graph", in_vault(graph));
  router.json_text("/api/vaults/:id/timeline", in_vault(timeline));
  router.json("GET", "/api/vaults/:id/graph/matches", in_vault(matches));
  router.json("POST", "/api/vaults/:id/graph/places", in_vault(move_notes));
  router.json("DELETE", "/api/vaults/:id/graph/places", in_vault(arrange_anew));
  router.json("GET", "/api/vaults/:id/related", in_vault(related));
}

}  // namespace ibid
