#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/testing.h"
#include "llm/model_library.h"
#include "llm/ollama.h"
#include "llm/server_testing.h"

namespace ibid {
namespace {

using testing::cut_anywhere;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::plain;
using testing::ScopedVariable;
using testing::Scripted;
using Provider = ModelChoice::Provider;

// What servers of the user's own get up to. What all adapters do is in providers/contract_test.cc.
class Adapter : public ::testing::Test {
 protected:
  explicit Adapter(Provider provider) : ollama(provider == Provider::ollama) {
    choice = {provider, "tiny", server.url() + (ollama ? "" : "/v1")};
    server.on("/api/show", {plain(R"({"template": "{{ .Messages }}"})")});
  }

  std::string event(const Json& json) const {
    return ollama ? json.dump() + "\n" : "data: " + json.dump() + "\r\n\r\n";
  }
  std::string delta(const Json& fields) const {
    if (ollama) return event({{"message", fields}, {"done", false}});
    return event({{"choices", {{{"delta", fields}, {"finish_reason", nullptr}}}}});
  }
  std::string text(const std::string& piece) const { return delta({{"content", piece}}); }
  std::string end(const std::string& why = "stop") const {
    if (ollama) {
      return event(
          {{"done", true}, {"done_reason", why}, {"prompt_eval_count", 7}, {"eval_count", 3}});
    }
    return event({{"choices", {{{"finish_reason", why}}}}}) + ": still here\n\n" +
           event({{"choices", Json::array()},
                  {"usage", {{"prompt_tokens", 7}, {"completion_tokens", 3}}}}) +
           "data: [DONE]\n\n";
  }
  std::string call(const std::string& id, const std::string& name, const Json& arguments) const {
    const Json function{{"name", name}, {"arguments", arguments}};
    return delta({{"tool_calls", {{{"index", 0}, {"id", id}, {"function", function}}}}});
  }

  std::string path() const { return ollama ? "/api/chat" : "/v1/chat/completions"; }
  void script(std::vector<Scripted> replies) { server.on(path(), std::move(replies)); }
  Json sent() const { return Json::parse(server.seen(path()).back().body); }
  std::unique_ptr<ChatModel> model() const { return connect(choice, options, Home()); }

  Reply ask() {
    shown.clear();
    const auto show = [&](const Delta& piece) {
      if (piece.kind == Delta::Kind::text) shown += piece.text;
      if (piece.kind == Delta::Kind::rethink) shown.clear();
    };
    return model()->stream(request, show, {});
  }
  Error failure() {
    return error_of([&] { ask(); }).value();
  }

  bool ollama;
  testing::ScriptedServer server;
  ScopedVariable host{"OLLAMA_HOST", server.url()};
  ScopedVariable no_key{"IBID_API_KEY", ""};
  ModelChoice choice;
  ModelOptions options;
  ChatRequest request{.messages = {{Role::system, "Be brief."}, {Role::user, "Hello?"}}};
  std::string shown;
};

class OwnServer : public Adapter, public ::testing::WithParamInterface<Provider> {
 protected:
  OwnServer() : Adapter(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(Both, OwnServer, ::testing::Values(Provider::ollama, Provider::endpoint));

TEST_P(OwnServer, ChunkBoundariesMakeNoDifference) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const std::string body = text("<thi") + text("nk>hm</t") + text("hink>\n\nGrüße ") +
                             text("世界\ndata: [DONE]") + end();
    script({{cut_anywhere(body, random)}});
    const Reply reply = ask();
    EXPECT_EQ(reply.message.text, "Grüße 世界\ndata: [DONE]");
    EXPECT_EQ(reply.message.reasoning, "hm");
    EXPECT_EQ(shown, reply.message.text);
    EXPECT_EQ(reply.usage.input_tokens, 7);
    EXPECT_EQ(reply.usage.output_tokens, 3);
    EXPECT_FALSE(reply.cut_short);
  }
}

TEST_P(OwnServer, AClosingTagAloneTakesBackTheText) {
  script({{{text("Let me see."), text("</think>"), text("Yes."), end("length")}}});
  const Reply reply = ask();
  EXPECT_EQ(shown, "Yes.");
  EXPECT_EQ(reply.message.reasoning, "Let me see.");
  EXPECT_TRUE(reply.cut_short);
}

TEST_P(OwnServer, ReasoningFieldsAreKeptApart) {
  for (const char* field : {"reasoning", "reasoning_content"}) {
    script({{{delta({{ollama ? "thinking" : field, "Hm."}, {"content", nullptr}}), text("Yes."),
              end()}}});
    EXPECT_EQ(ask().message.reasoning, "Hm.");
    EXPECT_EQ(shown, "Yes.");
  }
}

TEST_P(OwnServer, AServerMayAnswerWithOneDocument) {
  const Json message{{"content", "Yes."}};
  const Json whole = ollama ? Json{{"message", message}, {"done", true}}
                            : Json{{"choices", {{{"message", message}}}}};
  for (const int indent : {-1, 0, 2}) {
    script({plain(whole.dump(indent))});
    ask();
    EXPECT_EQ(shown, "Yes.");
  }
}

TEST_P(OwnServer, AServerThatHasGoneIsNamed) {
  choice.url = testing::ScriptedServer().url();
  const Error error = failure();
  EXPECT_EQ(error.fault(), Fault::unavailable);
  EXPECT_THAT(error.what(), HasSubstr(choice.url));
}

TEST_P(OwnServer, TwoCallsWithOneIndexStayTwoAndGoBackWithTheirResults) {
  request.tools = {{"read_note", "Reads a note.", R"({"type": "object"})"}};
  script({{{delta({{ollama ? "thinking" : "reasoning_content", "Hm."}}),
            call("", "read_note", {{"path", "a"}}), call("", "read_note", "{not json"), end()}}});
  const Message calls = ask().message;
  ASSERT_EQ(calls.tool_calls.size(), 2);
  EXPECT_EQ(calls.tool_calls[0].arguments, R"({"path":"a"})");
  EXPECT_EQ(calls.tool_calls[1].arguments, "{not json");
  EXPECT_NE(calls.tool_calls[0].id, calls.tool_calls[1].id);

  request.messages.push_back(calls);
  request.messages.push_back({.role = Role::tool, .tool_call_id = calls.tool_calls[1].id});
  ask();
  Json body = sent();
  EXPECT_EQ(body["tools"][0]["function"]["parameters"]["type"], "object");
  Json& assistant = body["messages"][2];
  EXPECT_EQ(assistant[ollama ? "thinking" : "reasoning_content"], "Hm.");
  EXPECT_EQ(assistant["tool_calls"][1]["function"]["arguments"],
            ollama ? Json::object() : Json("{}"));
  EXPECT_EQ(body["messages"].back()["tool_call_id"], assistant["tool_calls"][1]["id"]);
}

TEST_P(OwnServer, ACloudBehindALoopbackAddressIsNotLocal) {
  EXPECT_TRUE(model()->is_local());
  choice.name = "big:120b-CLOUD";
  EXPECT_FALSE(model()->is_local());

  choice.name = "alias";
  server.on("/api/show", {plain(R"({"remote_host": "https://cloud.example"})")});
  server.on("/api/tags", {plain(R"({"models": [{"name": "alias:latest", "remote_model": "x"}]})")});
  EXPECT_FALSE(model()->is_local());
}

class Endpoint : public Adapter {
 protected:
  Endpoint() : Adapter(Provider::endpoint) {}
};

TEST_F(Endpoint, WithoutANameTheFirstListedModelAnswers) {
  choice.name = "";
  server.on("/v1/models", {plain(R"({"data": [{"id": "one"}, {"id": "two"}]})"), plain("{}")});
  EXPECT_EQ(model()->name(), "one");
  EXPECT_THAT(failure().what(), HasSubstr("--model"));
}

TEST_F(Endpoint, AnotherMachineIsNotLocal) {
  choice.url = "https://models.example/v1";  // With a name, connecting sends nothing.
  EXPECT_FALSE(model()->is_local());
}

TEST_F(Endpoint, TheKeyIsSentAndNeverShown) {
  const ScopedVariable key("IBID_API_KEY", "sk-secret");
  script({plain(R"({"error": {"message": "Bad key sk-secret"}})", 401)});
  EXPECT_THAT(failure().what(), AllOf(HasSubstr("IBID_API_KEY"), Not(HasSubstr("sk-secret"))));
  EXPECT_EQ(server.seen(path()).back().headers.at("authorization"), "Bearer sk-secret");
}

TEST_F(Endpoint, FieldsThatAServerRefusesAreLeftOut) {
  script({plain(R"({"error": {"message": "Use max_completion_tokens instead."}})", 400),
          plain(R"({"detail": [{"loc": ["body", "stream_options"]}]})", 422),
          {{text("Yes."), end()}}});
  ask();
  EXPECT_EQ(sent()["max_completion_tokens"], 1024);
  EXPECT_FALSE(sent().contains("max_tokens") || sent().contains("stream_options"));
}

TEST_F(Endpoint, FragmentsAreJoinedAndSignaturesGoBack) {
  const auto raw = [&](const char* json) { return delta(Json::parse(json)); };
  script({{{raw(R"({"reasoning_details": [{"type": "reasoning.text", "text": "H"}]})"),
            raw(R"({"reasoning_details": [{"type": "reasoning.text", "text": "m",
                                           "signature": "s1"}]})"),
            call("a", "search", "{\"q\":"),
            raw(R"({"tool_calls": [{"index": 1, "id": "b", "function": {"name": "list"},
                                    "extra_content": {"signature": "s2"}}]})"),
            call("", "", "1}"), end("tool_calls")}}});
  request.messages.push_back(ask().message);
  ask();
  Json assistant = sent()["messages"][2];
  EXPECT_EQ(assistant["reasoning_details"].dump(),
            R"([{"type":"reasoning.text","text":"Hm","signature":"s1"}])");
  EXPECT_EQ(assistant["tool_calls"][0]["function"]["arguments"], R"({"q":1})");
  EXPECT_EQ(assistant["tool_calls"][1]["extra_content"]["signature"], "s2");
}

class Ollama : public Adapter {
 protected:
  Ollama() : Adapter(Provider::ollama) { script({{{end()}}}); }
};

TEST_F(Ollama, TheContextIsSetAndNothingIsCut) {
  server.on("/api/show", {plain(R"({"model_info": {"general.architecture": "llama",
                                                   "llama.context_length": 6000}})")});
  EXPECT_EQ(model()->context_tokens(), 6000);
  ask();
  EXPECT_EQ(sent()["options"]["num_ctx"], 6000);
  EXPECT_EQ(sent()["truncate"], false);
  EXPECT_EQ(sent()["shift"], false);
  EXPECT_EQ(sent()["keep_alive"], 600);
}

TEST_F(Ollama, ATemplateWithNoPlaceForTheSystemMessageStillGetsIt) {
  server.on("/api/show", {plain(R"({"template": "{{ .Prompt }}"})")});
  ask();
  EXPECT_EQ(sent()["messages"].dump(), R"([{"role":"user","content":"Be brief.\n\nHello?"}])");
}

TEST_F(Ollama, AMissingModelSaysHowToGetIt) {
  server.on("/api/show", {});
  EXPECT_THAT(failure().what(), HasSubstr("ollama pull tiny"));
}

TEST_F(Ollama, OnlyItsChatModelsAreOffered) {
  EXPECT_FALSE(ollama_models());
  server.on("/api/tags", {plain(R"({"models": [{"name": "tiny:latest", "size": 5},
      {"name": "embed", "details": {"family": "nomic-bert"}}, {"name": "big:cloud"}]})")});
  const auto models = ollama_models().value();
  ASSERT_EQ(models.size(), 2);
  EXPECT_EQ(models[0].choice.text(), "ollama:tiny");
  EXPECT_TRUE(models[0].local);
  EXPECT_FALSE(models[1].local);
}

TEST(OllamaHost, IsCompletedAsOllamaDoes) {
  for (const auto& [value, url] :
       std::map<std::string, std::string>{{"", "http://127.0.0.1:11434"},
                                          {"0.0.0.0", "http://127.0.0.1:11434"},
                                          {":8000", "http://127.0.0.1:8000"},
                                          {"[::1]", "http://[::1]:11434"},
                                          {"https://box.example/", "https://box.example"}}) {
    const ScopedVariable host("OLLAMA_HOST", value);
    EXPECT_EQ(ollama_url(), url);
  }
}

TEST(ModelChoice, RoundTrips) {
  for (const char* text :
       {"qwen3:1.7b", "Owner/Repo:Q8_0", "ollama:qwen3:8b", "ollama:x@http://box.example:11434",
        "http://localhost:8080/v1", "https://models.example/v1#maker/model:free@2"}) {
    EXPECT_EQ(ModelChoice::parse(text).text(), text);
  }
  EXPECT_EQ(ModelChoice::parse("http://localhost/v1/#m"),
            (ModelChoice{Provider::endpoint, "m", "http://localhost/v1"}));
  for (const char* text : {"", "ollama:", "ftp://x/v1", "https://me:key@models.example/v1"}) {
    EXPECT_EQ(error_of([&] { ModelChoice::parse(text); })->fault(), Fault::usage) << text;
  }
}

TEST(ReplyBuilder, SeparatesReasoningHoweverTheTextIsCut) {
  const std::vector<std::array<std::string, 3>> cases{
      {" <think>a < b</think>\nYes <", "a < b", "Yes <"},
      {"hm </think> Yes </think>", "hm ", "Yes </think>"},
      {"</think>Yes", "", "Yes"},
      {"<think>never ends</thi", "never ends</thi", ""},
      {"Write <think>x</think> first", "", "Write <think>x</think> first"},
      {"End with `</think>`.", "", "End with `</think>`."},
      {"<thin> is no tag", "", "<thin> is no tag"}};
  std::mt19937 random(1);
  const DeltaSink ignore = [](const Delta&) {};
  for (const auto& [written, reasoning, answer] : cases) {
    for (int round = 0; round < 200; ++round) {
      ReplyBuilder builder(ignore);
      for (const auto& piece : round == 0 ? std::vector{written} : cut_anywhere(written, random)) {
        builder.add_content(piece);
      }
      const Message message = builder.finish({});
      ASSERT_EQ(message.reasoning, reasoning) << written;
      ASSERT_EQ(message.text, answer) << written;
    }
  }
}

}  // namespace
}  // namespace ibid
