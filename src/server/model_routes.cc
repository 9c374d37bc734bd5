#include "server/model_routes.h"

#include <nlohmann/json.hpp>

#include "app/chat_models.h"
#include "app/model_desk.h"
#include "app/models/catalogue.h"
#include "app/turns/turns.h"
#include "app/vaults/workspace.h"
#include "base/error.h"

namespace ibid {
namespace {

Json catalogue(App& app, const Request& request) {
  Json groups = Json::array();
  for (const ModelGroup& group : model_catalogue(app, request.value("q").value_or(""), true)) {
    groups.push_back(to_json(group));
  }
  return {{"groups", std::move(groups)}};
}

Json refresh(App& app, const Request& request) {
  if (!ai_is_on(app.settings()))
    fail(Fault::unavailable, "AI is turned off; turn it on in the settings");
  if (const Json body = request.json(); body.contains("connection")) {
    refresh_list(app, body["connection"].get<std::string>(), request.stop);
  } else {
    refresh_lists(app, false, request.stop);
  }
  return {};
}

Json change_model(App& app, const Request& request) {
  const Json body = request.json();
  const ModelChoice choice = ModelChoice::parse(body.at("name").get<std::string>());
  const bool pinned = body.value("pinned", false);
  if (body.contains("preferences")) {
    if (!body["preferences"].is_object()) fail(Fault::usage, "the preferences are an object");
    change_preferences(app, choice, body["preferences"], describe_model(app, choice).facts.efforts);
  }
  if (body.contains("pinned")) set_pinned(app, choice, pinned);
  return to_json(describe_model(app, choice));
}

Json pick(Workspace& workspace, ModelDesk& models, Turns& turns, const Request& request) {
  App& app = workspace.app();
  const Json body = request.json();
  std::string conversation = body.value("conversation", "");
  const Scope scope = body.contains("scope") ? scope_from(body["scope"]) : Scope();
  if (!conversation.empty()) app.conversations().conversation(conversation);
  std::string held;
  if (const Json& name = body.at("name"); name.is_null()) {
    app.settings().unset(setting::kChatModel);
  } else if (const ModelInfo model = models.pick(name.get<std::string>(), request.stop);
             !model.local) {
    held = model.choice.text();
  }
  if (conversation.empty() && !held.empty()) conversation = app.conversations().create(scope).id;
  turns.hold_model(conversation, held);
  workspace.feed().post_state();
  workspace.feed().post_conversations();
  if (conversation.empty()) return {};
  return {{"conversation", to_json(app.conversations().conversation(conversation))}};
}

}  // namespace

void add_model_routes(Router& router, Workspace& workspace, ModelDesk& models, Turns& turns) {
  App& app = workspace.app();
  router.json("GET", "/api/models/catalogue", std::bind_front(catalogue, std::ref(app)));
  router.json("POST", "/api/models/refresh", std::bind_front(refresh, std::ref(app)));
  router.json("GET", "/api/models/one", [&](const Request& request) {
    return to_json(describe_model(app, ModelChoice::parse(request.required("name"))));
  });
  router.json("PATCH", "/api/models/one", std::bind_front(change_model, std::ref(app)));
  router.json("POST", "/api/models/pick",
              [&](const Request& request) { return pick(workspace, models, turns, request); });
}

}  // namespace ibid
