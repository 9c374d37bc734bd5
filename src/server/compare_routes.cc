// The calls of docs/compare.md.
#include "server/compare_routes.h"

#include <nlohmann/json.hpp>

#include "app/connections/reach.h"
#include "app/turns/comparing.h"
#include "app/turns/images.h"
#include "app/turns/turn_models.h"
#include "app/vaults/workspace.h"
#include "llm/engine_watch.h"

namespace ibid {
namespace {

Json stand_by_json(App& app) {
  Json models = Json::array();
  for (const ModelChoice& model : stand_by_models(app.settings())) {
    models.push_back({{"name", model.text()}, {"local", !is_known_remote(app, model)}});
  }
  return {{"models", std::move(models)}};
}

}  // namespace

void add_compare_routes(Router& router, Workspace& workspace) {
  App& app = workspace.app();
  router.json("POST", "/api/turns/:id/pick", [&](const Request& request) {
    const TurnRecord turn =
        continue_with(app, request.parameter("id"), request.json().at("answer"));
    workspace.feed().post_conversations();
    return to_json(turn);
  });
  router.file("/api/turns/:id/images/:n", [&](const Request& request) {
    const TurnFiles files = app.conversations().files(request.parameter("id"));
    for (std::size_t i = 0; i < files.attachments.size(); ++i) {
      const std::string& bytes = files.attachments[i].bytes;
      const auto type =
          std::to_string(i) == request.parameter("n") ? image_type(bytes) : std::nullopt;
      if (type) return FileReply{.media_type = *type, .bytes = bytes};
    }
    fail(Fault::not_found, "that attachment is no image");
  });
  router.json("GET", "/api/stand-by", [&](const Request&) { return stand_by_json(app); });
  router.json("PUT", "/api/stand-by", [&](const Request& request) {
    const auto names = request.json().at("models").get<std::vector<std::string>>();
    app.settings().set(setting::kStandBy, checked_stand_by(names));
    return stand_by_json(app);
  });
  router.json("POST", "/api/engine/restart", [&](const Request&) {
    request_restart(app.home());
    return Json();
  });
}

}  // namespace ibid
