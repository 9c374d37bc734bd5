#include <sodium.h>

#include <nlohmann/json.hpp>

#include "app/assistant/tool_support.h"
#include "app/privacy/outflow.h"
#include "app/turns/images.h"
#include "app/turns/turns.h"
#include "app/vaults/workspace.h"
#include "server/routes.h"
#include "store/sent_log.h"

namespace ibid {
namespace {

// Null counts as not given.
const Json* given(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

template <typename Value>
std::optional<Value> field(const Json& object, const char* name) {
  const Json* value = given(object, name);
  return value ? std::optional(value->get<Value>()) : std::nullopt;
}

std::optional<Scope> scope_in(const Json& body) {
  const Json* scope = given(body, "scope");
  return scope ? std::optional(scope_from(*scope)) : std::nullopt;
}

TurnFiles::File file_from(const Json& json) {
  const auto& data = json.at("data").get_ref<const std::string&>();
  TurnFiles::File file{json.at("name"), std::string(data.size(), '\0')};
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(file.bytes.data()), file.bytes.size(),
                        data.data(), data.size(), "\r\n", &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0) {
    fail(Fault::usage, "the data of {} is not Base64", file.name);
  }
  file.bytes.resize(size);
  return file;
}

std::optional<Mode> mode_in(const Json& body) {
  return field<std::string>(body, "mode").transform(mode_from);
}

Ask ask_from(const Json& body) {
  Ask ask{.question = field<std::string>(body, "question"),
          .scope = scope_in(body),
          .replace = field<std::string>(body, "replace").value_or(""),
          .deeper = field<bool>(body, "deeper").value_or(false),
          .model = field<std::string>(body, "model"),
          .compare = field<std::vector<std::string>>(body, "compare"),
          .mode = mode_in(body),
          .review = field<bool>(body, "review")};
  if (const Json* notes = given(body, "selected")) {
    auto& selected = ask.selected.emplace();
    for (const Json& note : *notes) selected.push_back(note_ref_from(note));
  }
  if (const Json* open = given(body, "open")) {
    ask.open = {note_ref_from(*open), field<std::string>(*open, "unsaved"),
                field<std::string>(*open, "selection").value_or("")};
  }
  if (const Json* files = given(body, "attachments")) {
    auto& attachments = ask.attachments.emplace();
    for (const Json& file : *files) attachments.push_back(file_from(file));
  }
  return ask;
}

void add_conversation_routes(Router& router, Workspace& workspace, Turns& turns) {
  App& app = workspace.app();
  router.json("GET", "/api/conversations", [&](const Request& request) {
    Json list = Json::array();
    for (const ConversationRecord& conversation :
         app.conversations().list({.vaults = request.values("vault"),
                                   .words = request.value("q").value_or(""),
                                   .path = request.value("path").value_or("")})) {
      list.push_back(to_json(conversation));
    }
    return Json{{"conversations", std::move(list)}};
  });
  router.json("POST", "/api/conversations", [&](const Request& request) {
    return to_json(app.conversations().create(scope_in(request.json()).value_or(Scope())));
  });
  router.json_text("/api/conversations/:id", [&](const Request& request) {
    const std::string& id = request.parameter("id");
    std::string text = json_text(to_json(app.conversations().conversation(id)));
    text.pop_back();
    return text.append(R"(,"turns":)").append(app.conversations().turns_json(id)).append("}");
  });
  router.json("PATCH", "/api/conversations/:id", [&](const Request& request) {
    const Json body = request.json();
    const ConversationChange change{.title = field<std::string>(body, "title"),
                                    .pinned = field<bool>(body, "pinned"),
                                    .scope = scope_in(body),
                                    .deleted = field<bool>(body, "deleted")};
    const std::string& id = request.parameter("id");
    const auto changes_vaults = [&] {
      return !std::ranges::is_permutation(change.scope->vaults,
                                          app.conversations().conversation(id).scope.vaults);
    };
    if (change.deleted ? *change.deleted : change.scope && changes_vaults()) {
      turns.vaults_changed(id);
    }
    const ConversationRecord changed = app.conversations().change(id, change);
    if (change.deleted == true) erase_sent_in(app.home(), id);
    workspace.feed().post_conversations();
    return to_json(changed);
  });
}

void add_turn_routes(Router& router, Workspace& workspace, Turns& turns) {
  App& app = workspace.app();
  router.json("POST", "/api/conversations/:id/turns", [&](const Request& request) {
    return to_json(turns.start(request.parameter("id"), ask_from(request.json())));
  });
  router.events("/api/turns/:id/events", [&](const Request& request) -> EventSource {
    return [&turns, id = app.conversations().turn(request.parameter("id")).id,
            after = request.number("after", 0)](EventStream& stream) {
      const auto send = [&](std::size_t number, const TurnEvent& event) {
        stream.send(event.kind, parse_json(event.data, "a saved turn"), number);
      };
      turns.follow(id, after, send, stream.stop());
    };
  });
  router.json("POST", "/api/turns/:id/stop", [&](const Request& request) {
    const TurnRecord turn = app.conversations().turn(request.parameter("id"));
    if (!turns.stop(turn.id) && turn.state == TurnRecord::State::running) {
      fail(Fault::conflict, "this answer is being written by another ibid; stop it there");
    }
    return Json();
  });
  router.json("PATCH", "/api/turns/:id", [&](const Request& request) {
    const std::string& id = request.parameter("id");
    const bool deleted = request.json().at("deleted");
    app.conversations().set_turn_deleted(id, deleted);
    if (deleted) turns.stop(id);
    workspace.feed().post_conversations();
    return Json();
  });
}

void add_guiding_routes(Router& router, App& app, Turns& turns) {
  router.json("POST", "/api/turns/:id/steer", [&](const Request& request) {
    turns.steer(app.conversations().turn(request.parameter("id")).id,
                request.json().at("text").get<std::string>());
    return Json();
  });
  using Action = std::function<void(const std::string& conversation, const Json& body)>;
  const auto add = [&](const char* method, std::string_view part, Action action) {
    router.json(method, formatted("/api/conversations/:id/{}", part),
                [&, action = std::move(action)](const Request& request) {
                  const std::string id =
                      app.conversations().conversation(request.parameter("id")).id;
                  if (action) action(id, request.json());
                  return turns.tasks().json(id);
                });
  };
  add("GET", "task", nullptr);
  add("DELETE", "grants",
      [&](const std::string& id, const Json&) { turns.tasks().end_grants(id); });
  add("POST", "queue",
      [&](const std::string& id, const Json& body) { turns.enqueue(id, ask_from(body)); });
  add("PATCH", "queue", [&](const std::string& id, const Json& body) {
    if (const auto one = field<std::string>(body, "remove")) turns.tasks().remove(id, *one);
    if (const auto paused = field<bool>(body, "paused")) turns.tasks().set_paused(id, *paused);
  });
}

void add_tool_support_routes(Router& router, Workspace& workspace) {
  App& app = workspace.app();
  const auto named = [&](const std::optional<std::string>& name) {
    return name && workspace.ai() ? ModelChoice::parse(*name) : workspace.chat_model();
  };
  router.json("GET", "/api/model/tools", [&, named](const Request& request) {
    return remembered_tool_support(app, named(request.value("model")));
  });
  router.json("POST", "/api/model/tools", [&, named](const Request& request) {
    const auto choice = named(field<std::string>(request.json(), "model"));
    if (choice && choice->provider != ModelChoice::Provider::agent) {
      const auto model = Outflow(app).reach(*choice, model_options(app.settings()), request.stop);
      calls_tools(app, *choice, *model, field<bool>(request.json(), "again").value_or(false),
                  request.stop);
    }
    return remembered_tool_support(app, choice);
  });
}

}  // namespace

void add_chat_routes(Router& router, Workspace& workspace, Turns& turns) {
  add_conversation_routes(router, workspace, turns);
  add_turn_routes(router, workspace, turns);
  add_guiding_routes(router, workspace.app(), turns);
  add_tool_support_routes(router, workspace);
  router.json("POST", "/api/warm", [&](const Request& request) {
    const Json body = request.json();
    turns.warm(
        mode_in(body),
        field<std::vector<std::string>>(body, "vaults").value_or(std::vector<std::string>()));
    return Json();
  });
  router.json("POST", "/api/attachments/check", [](const Request& request) {
    check_attachment(file_from(request.json()));
    return Json();
  });
}

}  // namespace ibid
