// What sets one provider apart from another.
#include "base/text.h"
#include "llm/providers/subject_testing.h"
#include "llm/providers/transcript.h"

namespace ibid::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Scripted refusal(const std::string& words) { return plain(error_event("", words).dump(), 400); }

std::string summary_of(const std::vector<ModelFacts>& models) {
  std::string all;
  for (const ModelFacts& model : models) {
    all += formatted("{} {}{}{} [{}]", model.name, model.context_tokens,
                     model.tools == true ? " tools" : "", model.images == true ? " images" : "",
                     join(model.efforts, " "));
    all +=
        model.prices ? formatted(" ${:g}/{:g};", model.prices->input, model.prices->output) : ";";
  }
  return all;
}

TEST(ProviderLists, GiveTheFactsOfModelsThatWriteFromEveryPage) {
  for (const auto& [id, expected] : std::map<std::string, std::string>{
           {"openai", "gpt-5.2 0 tools [none low medium high xhigh];gpt-4.1 0 tools [];"},
           {"anthropic",
            "claude-new 200000 tools images [low medium high];claude-old 200000 tools images [none "
            "on];"},
           {"gemini",
            "gemini-3-flash 1048576 tools images [minimal low medium high];"
            "gemini-2.5-flash 1048576 tools images [none low medium high];"},
           {"deepseek", "deepseek-test 0 tools [none low high max];"},
           {"mistral", "mistral-test 131072 tools images [none high];"},
           {"xai", "grok-test 0 images [] $2/10;"},
           {"openrouter",
            "anthropic/claude-new 200000 tools images [low high] $2/10;openrouter/auto 200000 [];"},
           {"lmstudio", "studio-test 4096 tools images [];"},
           {"llama-server", "llama-test.gguf 6000 images [none on];"},
           {"vllm", "maker/vllm-test 16384 [];"}}) {
    EXPECT_EQ(summary_of(ScriptedProvider(id).listed), expected);
  }
  for (const auto& [id, query] :
       std::map<std::string, std::string>{{"anthropic", "after_id=claude-new"},
                                          {"gemini", "pageToken=a%2Bb%3D"},
                                          {"openrouter", "offset=1"}}) {
    EXPECT_EQ(ScriptedProvider(id).server.seen("/v1/models").back().target, "/v1/models?" + query);
  }
}

TEST(ProviderLists, APageThatRepeatsEndsTheListAndAPublicListStillChecksTheKey) {
  ScriptedProvider router("openrouter");
  router.server.on("/v1/models",
                   {plain(R"({"data": [{"id": "a"}], "has_more": true, "last_id": "a"})")});
  EXPECT_EQ(list_models(router.access).size(), 1);
  router.server.on("/v1/key", {plain("{}", 401)});
  EXPECT_THAT(error_of([&] { list_models(router.access); })->what(), HasSubstr("replace the key"));
}

TEST(ProviderLists, OneModelIsAskedAboutOnceAndOnlyWhenNeeded) {
  ScriptedProvider claude("anthropic");
  claude.server.on("/v1/models/alias",
                   {plain(R"({"id": "claude-real", "max_input_tokens": 5000})")});
  const auto model = connect_provider(claude.access, "alias", {});
  EXPECT_TRUE(claude.server.seen("/v1/models/alias").empty());
  EXPECT_EQ(model->context_tokens(), 5000);
  EXPECT_EQ(connect_provider(claude.access, "alias", {})->facts().name, "alias");
  EXPECT_EQ(claude.server.seen("/v1/models/alias").size(), 1);
}

TEST(Providers, EachLevelOfEffortIsAskedForInTheProvidersWords) {
  const std::vector<std::tuple<std::string, int, std::string, std::string>> cases{
      {"openai", 0, "none", R"("effort":"none")"},
      {"anthropic", 0, "low",
       R"("type":"adaptive","display":"summarized"},"output_config":{"effort":"low"})"},
      {"anthropic", 1, "on", R"("type":"enabled","budget_tokens":8064)"},
      {"anthropic", 1, "none", R"("thinking":{"type":"disabled"})"},
      {"gemini", 0, "minimal", R"("thinkingLevel":"MINIMAL")"},
      {"gemini", 1, "none", R"("thinkingBudget":0)"},
      {"deepseek", 0, "none", R"("temperature":0.5,"thinking":{"type":"disabled"}})"},
      {"mistral", 0, "high", R"("reasoning_effort":"high")"},
      {"openrouter", 0, "low", R"("reasoning":{"effort":"low"})"},
      {"llama-server", 0, "none", R"("enable_thinking":false)"}};
  for (const auto& [id, listed_as, effort, words] : cases) {
    ScriptedProvider provider(id, listed_as);
    provider.options.effort = effort;
    provider.script({provider.yes()});
    provider.ask();
    EXPECT_THAT(provider.sent().dump(), HasSubstr(words));
  }
}

TEST(Providers, AModelThatDoesNotReasonGetsNoEffortAndNoRoomForIt) {
  ScriptedProvider openai("openai", 1);
  openai.options.effort = "high";
  openai.script({openai.yes()});
  openai.ask();
  EXPECT_THAT(openai.sent().dump(), Not(HasSubstr("reasoning")));
  EXPECT_EQ(openai.sent()["max_output_tokens"], 1024);
  EXPECT_EQ(openai.sent()["store"], false);
}

TEST(Providers, ARefusedOptionIsLeftOutAndTheRestStays) {
  ScriptedProvider openai("openai");
  openai.options.effort = "low";
  openai.script({refusal("You must be verified to generate reasoning summaries."), openai.yes(),
                 refusal("Unknown parameter: store")});
  openai.ask();
  EXPECT_EQ(openai.sent()["reasoning"].dump(), R"({"effort":"low"})");
  EXPECT_EQ(openai.failure().fault(), Fault::usage);
  EXPECT_EQ(openai.requests(), 3);
}

TEST(Providers, ARefusedEffortIsNotLeftOut) {
  for (const char* id : {"openai", "anthropic", "gemini", "openrouter"}) {
    ScriptedProvider provider(id);
    provider.options.effort = "low";
    provider.script({refusal("Thinking effort is not supported."), provider.yes()});
    EXPECT_THAT(provider.failure().what(), HasSubstr("refused the reasoning effort \"low\"")) << id;
    EXPECT_EQ(provider.requests(), 1) << id;
  }
}

TEST(Providers, ASignatureThatIsRefusedIsDroppedForGoodAndLaterOnesAreKept) {
  ScriptedProvider claude("anthropic", 1);
  claude.options.effort = "on";
  claude.take_step();
  claude.script(
      {refusal("messages.1.content.0: Invalid `signature` in `thinking` block"), claude.yes()});
  claude.ask();
  claude.ask();
  EXPECT_EQ(claude.requests(), 4);
  EXPECT_THAT(claude.sent().dump(), AllOf(HasSubstr("Dog.md"), Not(HasSubstr("thinking"))));

  claude.script({claude.saying({"Anew.", {}, {{"third0003", "read_note", "{}"}}})});
  claude.request.messages.push_back(claude.ask().message);
  claude.ask();
  EXPECT_THAT(claude.sent().dump(), AllOf(HasSubstr("Anew."), Not(HasSubstr("Pondering."))));
}

TEST(Providers, AMessageThatWasChangedGoesAsItIsNow) {
  for (const char* id : {"openai", "anthropic", "gemini"}) {
    ScriptedProvider provider(id);
    provider.take_step();
    provider.request.messages[2].text = "[masked]";
    provider.ask();
    EXPECT_THAT(provider.sent().dump(), AllOf(HasSubstr("[masked]"), Not(HasSubstr("Looking"))));
  }
}

TEST(Providers, AFilterOrAFailureIsNoAnswer) {
  const std::vector<std::array<std::string, 3>> cases{
      {"openai", R"({"type": "response.failed", "response": {"error": {"message": "broken"}}})",
       "broken"},
      {"openai",
       R"({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}})",
       "content_filter"},
      {"anthropic",
       R"({"type": "message_delta", "delta": {"stop_reason": "refusal"}})"
       "\n"
       R"({"type": "message_stop"})",
       "refusal"},
      {"gemini", R"({"promptFeedback": {"blockReason": "SAFETY"}})", "SAFETY"},
      {"gemini", R"({"candidates": [{"finishReason": "RECITATION"}]})", "RECITATION"},
      {"openrouter", R"({"error": {"message": "Provider error", "metadata": {"raw": "broken"}}})",
       "broken"},
      {"custom", R"({"choices": [{"finish_reason": "content_filter"}]})", "content_filter"}};
  for (const auto& [id, stream, words] : cases) {
    ScriptedProvider provider(id);
    provider.script({plain(stream)});
    EXPECT_THAT(provider.failure().what(), HasSubstr(words));
  }
}

TEST(Providers, BeingOverloadedBeforeTheFirstWordIsTriedAgain) {
  ScriptedProvider claude("anthropic");
  claude.script(
      {plain(R"(data: {"type": "error", "error": {"type": "overloaded_error"}})"), claude.yes()});
  EXPECT_EQ(claude.ask().message.text, "Yes.");
}

TEST(Providers, SilenceTimesOut) {
  ScriptedProvider gemini("gemini");
  gemini.options.timeout = Millis(50);
  gemini.script({{.then = Scripted::Then::keep_silent}});
  EXPECT_EQ(gemini.failure().fault(), Fault::timeout);
}

TEST(Providers, ATagIsOnlyTextWhereReasoningComesApart) {
  ScriptedProvider claude("anthropic");
  claude.script({claude.saying({.text = {"It ends at </think> there."}})});
  EXPECT_EQ(claude.ask().message.text, "It ends at </think> there.");
}

TEST(Providers, ACostIsTheOneStatedOrComesFromListedPrices) {
  for (const auto& [id, dollars] :
       {std::pair{"openrouter", 0.25}, {"xai", (40 * 2 + 60 * 0.5 + 30 * 10) / 1e6}}) {
    ScriptedProvider provider(id);
    provider.script({provider.yes()});
    EXPECT_DOUBLE_EQ(provider.ask().usage.dollars.value(), dollars);
  }
}

TEST(Providers, AnImageIsNotSentToAModelThatCannotReadIt) {
  ScriptedProvider blind("openrouter", 1);
  blind.request.messages.back().images = {{"image/png", "x"}};
  EXPECT_THAT(blind.failure().what(), HasSubstr("cannot read images"));
  EXPECT_EQ(blind.requests(), 0);
}

TEST(Providers, TheStepsOfATaskShareOneConnection) {
  for (const char* id : {"anthropic", "deepseek"}) {
    ScriptedProvider provider(id);
    provider.server.keep_connections();
    provider.take_step();
    provider.ask();
    provider.ask();
    std::set<int> ports;
    for (const Seen& seen : provider.server.seen(provider.path())) ports.insert(seen.client_port);
    // On a busy machine the server may once be late to end its response.
    EXPECT_LT(ports.size(), 3);
  }
}

TEST(Transcripts, AnyIsMadeOneThatProvidersTakeAndLosesNoText) {
  std::mt19937 random(1);
  const std::array<std::string, 4> ids{"", "a", "call00001", "toolu_01|x"};
  for (int round = 0; round < 500; ++round) {
    std::vector<Message> given(random() % 9);
    for (int count = 0; Message& message : given) {
      message = {static_cast<Role>(random() % 4),
                 random() % 5 == 0 ? "" : formatted("<{}>", ++count)};
      message.tool_call_id = ids[random() % 4];
      if (message.role == Role::assistant) message.tool_calls.resize(random() % 3);
      for (ToolCall& call : message.tool_calls) call.id = ids[random() % 4];
    }
    std::string shape;
    std::string text;
    std::vector<std::string> calls;
    std::vector<std::string> results;
    for (const Message& message : repaired(given, "me")) {
      shape += message.tool_calls.empty() ? role_name(message.role)[0] : 'c';
      text += message.text;
      EXPECT_FALSE(message.text.empty() && message.tool_calls.empty());
      for (const ToolCall& call : message.tool_calls) calls.push_back(call.id);
      if (message.role == Role::tool) results.push_back(message.tool_call_id);
    }
    ASSERT_THAT(shape, ::testing::MatchesRegex("s?u(au|ct+u?)*"));
    ASSERT_EQ(calls, results);
    ASSERT_EQ(std::set(calls.begin(), calls.end()).size(), calls.size());
    ASSERT_THAT(calls, ::testing::Each(::testing::SizeIs(9)));
    for (const Message& message : given) ASSERT_THAT(text, HasSubstr(message.text));
  }
}

}  // namespace
}  // namespace ibid::testing
