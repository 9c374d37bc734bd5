#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "base/testing.h"
#include "llm/providers/providers.h"
#include "llm/providers/speakers_testing.h"
#include "llm/server_testing.h"

namespace ibid::testing {

inline const std::string kProviderFixtures = IBID_SOURCE_DIR "/tests/fixtures/providers/";
inline const std::string kTestKey = "sk-test-0123456789abcdef";
inline const ToolSpec kReadNote{
    "read_note", "Reads a note.",
    R"({"type": "object", "properties": {"path": {"type": "string"}}})"};

// A provider's model on a scripted server, which lists the models of
// fixtures/providers/models.json.
struct ScriptedProvider {
  explicit ScriptedProvider(const std::string& provider, std::size_t listed_as = 0) : id(provider) {
    static const Json kLists = Json::parse(std::ifstream(kProviderFixtures + "models.json"));
    for (const auto& [path, pages] : kLists[id].items()) {
      std::vector<Scripted> replies;
      for (const Json& page : pages) replies.push_back(plain(page.dump()));
      server.on(path, replies);
    }
    if (id == "ollama") return;
    listed = list_models(access);
    name = listed.at(listed_as).name;
  }

  std::string path() const {
    if (id == "ollama") return "/api/chat";
    if (id == "openai") return "/v1/responses";
    if (id == "anthropic") return "/v1/messages";
    return id == "gemini" ? "/v1/models/" + name + ":streamGenerateContent"
                          : "/v1/chat/completions";
  }
  std::string stream_of(const Said& said) const { return framed(id, events_of(id, said)); }
  Scripted saying(const Said& said) const { return {{stream_of(said)}}; }
  Scripted yes() const { return saying({.text = {"Yes."}}); }
  void script(std::vector<Scripted> replies) { server.on(path(), std::move(replies)); }
  std::size_t requests() const { return server.seen(path()).size(); }
  Json sent() const { return Json::parse(server.seen(path()).back().body); }

  ChatModel& model() {
    if (connected) return *connected;
    connected = id == "ollama"
                    ? connect({ModelChoice::Provider::ollama, name, server.url()}, options, Home())
                    : connect_provider(access, name, options);
    return *connected;
  }

  Reply ask() {
    shown.clear();
    const auto show = [&](const Delta& piece) {
      if (piece.kind == Delta::Kind::text) shown += piece.text;
      if (piece.kind == Delta::Kind::status) status = piece.text;
      if (stop_at_first_delta) stop.request_stop();
    };
    return model().stream(request, show, stop.get_token());
  }
  Error failure() {
    return error_of([&] { ask(); }).value();
  }

  // One step of a task: the model reasons and makes two calls, and gets their results.
  Reply take_step() {
    request.tools = {kReadNote};
    script({saying(kStep), yes()});
    const Reply reply = ask();
    request.messages.push_back(reply.message);
    for (const ToolCall& call : reply.message.tool_calls) {
      request.messages.push_back(
          {.role = Role::tool, .text = "Mochi is a cat.", .tool_call_id = call.id});
    }
    return reply;
  }

  static inline const Said kStep{"Pondering.",
                                 {"Looking", " now."},
                                 {{"first0001", "read_note", R"({"path":"Cat.md"})"},
                                  {"second002", "read_note", R"({"path":"Dog.md"})"}}};
  std::string id;
  ScriptedServer server;
  ProviderAccess access{.provider = id,
                        .url = server.url() + "/v1",
                        .key = kTestKey,
                        .key_advice = "replace the key"};
  std::vector<ModelFacts> listed;
  std::string name = "tiny:cloud";
  ModelOptions options;
  ChatRequest request{.messages = {{Role::system, "Be brief."}, {Role::user, "Hello?"}},
                      .temperature = 0.5};
  std::unique_ptr<ChatModel> connected;
  std::string shown;
  std::string status;
  std::stop_source stop;
  bool stop_at_first_delta = false;
};

}  // namespace ibid::testing
