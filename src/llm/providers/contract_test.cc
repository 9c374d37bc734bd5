// What every adapter does, whatever the provider.
#include "llm/providers/subject_testing.h"

namespace ibid::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Contract : public ::testing::TestWithParam<std::string>, public ScriptedProvider {
 protected:
  Contract() : ScriptedProvider(GetParam()) {}

  // The events of a reply up to its text, without those that end it.
  Events unfinished() const {
    Events events = events_of(id, {.text = {"The answer"}});
    while (!events.back().dump().contains("The answer")) events.pop_back();
    return events;
  }
};
INSTANTIATE_TEST_SUITE_P(All, Contract,
                         ::testing::Values("ollama", "openai", "anthropic", "gemini", "deepseek",
                                           "mistral", "xai", "openrouter", "lmstudio",
                                           "llama-server", "vllm", "custom"));

TEST_P(Contract, ChunkBoundariesMakeNoDifference) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    const bool cut_short = seed == 0;
    script({{cut_anywhere(stream_of({"Hm.", {"Grüße ", "世界\ndata: [DONE]"}, {}, cut_short}),
                          random)}});
    const Reply reply = ask();
    EXPECT_EQ(reply.message.text, "Grüße 世界\ndata: [DONE]");
    EXPECT_EQ(shown, reply.message.text);
    EXPECT_EQ(reply.message.reasoning, "Hm.");
    EXPECT_EQ(reply.cut_short, cut_short);
    EXPECT_EQ(reply.usage.input_tokens, 100);
    EXPECT_EQ(reply.usage.output_tokens, 30);
    EXPECT_EQ(reply.usage.cache_read_tokens, id == "ollama" ? 0 : 60);
    EXPECT_EQ(reply.usage.dollars.has_value(), id == "xai" || id == "openrouter");
  }
}

TEST_P(Contract, CallsArriveWholeAndReasoningGoesBackWithTheirResults) {
  const std::vector<ToolCall> calls = take_step().message.tool_calls;
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(calls[0].name, "read_note");
  EXPECT_EQ(calls[0].arguments, R"({"path":"Cat.md"})");
  EXPECT_EQ(calls[1].arguments, R"({"path":"Dog.md"})");
  ask();
  const std::string body = sent().dump();
  EXPECT_THAT(body, AllOf(HasSubstr("Looking now."), HasSubstr("Dog.md"), HasSubstr("Mochi")));
  EXPECT_EQ(body.contains("SIGNED"), stream_of(kStep).contains("SIGNED"));
  EXPECT_EQ(body.contains("Pondering."), id != "gemini" && id != "xai");
}

TEST_P(Contract, AnotherModelsSignaturesAreNeverSent) {
  for (const char* other : {"openai", "anthropic", "gemini", "openrouter"}) {
    ScriptedProvider before(other);
    before.take_step();
    request = before.request;
    script({yes()});
    ask();
    EXPECT_THAT(sent().dump(),
                AllOf(HasSubstr("Dog.md"), HasSubstr("Mochi"), Not(HasSubstr("SIGNED"))));
  }
}

// web/tests/providers holds these recordings against the official SDKs.
TEST_P(Contract, RequestsAreThoseThatTheSdksHaveChecked) {
  std::string recording;
  const auto record = [&](const Said& said) {
    recording += Json{{"request", sent()}, {"events", events_of(id, said)}}.dump() + "\n";
  };
  if (const auto efforts = model().facts().efforts; !efforts.empty())
    options.effort = efforts.back();
  connected.reset();
  request.messages.back().images = {{"image/png", "\x89PNG"}};
  take_step();
  record(kStep);
  EXPECT_THAT(sent().dump(), HasSubstr("iVBORw=="));

  request.messages.push_back(
      {.role = Role::assistant, .tool_calls = {{"fc.other|1", "read_note", "{bad"}}});
  request.messages.push_back({Role::user, "And the dog?"});
  ask();
  record({.text = {"Yes."}});

  request = {.messages = {{Role::user, "As JSON?"}}, .reply_schema = kReadNote.schema};
  script({saying({.text = {"{"}, .cut_short = true})});
  ask();
  record({.text = {"{"}, .cut_short = true});

  const std::string file = kProviderFixtures + id + ".jsonl";
  if (environment("IBID_RECORD")) std::ofstream(file) << recording;
  EXPECT_EQ(recording, (std::ostringstream() << std::ifstream(file).rdbuf()).str())
      << "if the change is meant, run this again with IBID_RECORD=1, and then the browser tests";
}

TEST_P(Contract, EveryBodyIsShownBeforeItLeavesAndCanBeHeldBack) {
  std::vector<std::string> bodies;
  options.on_send = [&](const std::string& url, std::string_view body) {
    EXPECT_THAT(url, HasSubstr(server.url() + path()));
    if (bodies.size() == 2) fail(Fault::io, "the log is full");
    bodies.emplace_back(body);
  };
  script({{.status = 503, .headers = {{"Retry-After", "0"}}}, yes()});
  ask();
  EXPECT_THAT(bodies,
              ::testing::ElementsAre(server.seen(path())[0].body, server.seen(path())[1].body));
  EXPECT_EQ(failure().fault(), Fault::io);
  EXPECT_EQ(requests(), 2);
}

TEST_P(Contract, AStreamCutOffAnywhereIsAnErrorAndIsNotRetried) {
  const std::string start = framed(id, unfinished());
  for (int size = static_cast<int>(start.size()); size > 0; size -= 61) {
    for (const auto then : {Scripted::Then::end, Scripted::Then::hang_up}) {
      script({{.pieces = {start.substr(0, size)}, .then = then}});
      const std::size_t before = requests();
      EXPECT_TRUE(error_of([&] { ask(); })) << size;
      EXPECT_EQ(requests(), before + 1);
    }
  }
}

TEST_P(Contract, AnErrorInMidStreamIsReportedAfterTheText) {
  script({{{framed(id, unfinished()), framed(id, {error_event(id, "out of memory")})}}});
  EXPECT_THAT(failure().what(), HasSubstr("out of memory"));
  EXPECT_EQ(shown, "The answer");
  EXPECT_EQ(requests(), 1);
}

TEST_P(Contract, FieldsOfAnyTypeGiveAReplyOrAnError) {
  std::mt19937 random(id.size());
  const Json odd = Json::parse(R"([null, 7, -1.5, true, "x", [], [1], {}, {"a": []}])");
  const Json whole = events_of(id, kStep);
  std::vector<Json::json_pointer> places;
  const Json flat = whole.flatten();
  for (const auto& [place, value] : flat.items()) {
    for (Json::json_pointer at(place); !at.parent_pointer().empty(); at.pop_back())
      places.push_back(at);
  }
  const ChatRequest first = request;
  for (int round = 0; round < 12; ++round) {
    Json events = whole;
    events[places[random() % places.size()]] = odd[random() % odd.size()];
    script({{{framed(id, events)}}});
    request = first;
    EXPECT_NO_THROW(error_of([&] {
      request.messages.push_back(ask().message);
      ask();
    })) << events;
  }
}

TEST_P(Contract, AWebPageIsNotAnAnswer) {
  script({plain("<html>\n<p>Welcome</p>\n</html>\n")});
  EXPECT_THAT(failure().what(), HasSubstr("check the address"));
}

TEST_P(Contract, RetriesAreBounded) {
  const Scripted busy{.status = 429, .headers = {{"Retry-After", "0"}}};
  script({busy, busy, yes(), busy});
  EXPECT_EQ(ask().message.text, "Yes.");
  EXPECT_THAT(status, HasSubstr("rate limit"));
  EXPECT_THAT(failure().what(), HasSubstr("rate limit"));
  EXPECT_EQ(requests(), 6);

  const std::vector<std::pair<Scripted, std::string>> hopeless{
      {{.status = 429, .headers = {{"Retry-After", "3600"}}}, "in 3600 seconds"},
      {{.status = 429, .headers = {{"retry-after-ms", "90000"}}}, "in 90 seconds"},
      {plain(R"({"error": {"message": "Quota.", "details": [{"retryDelay": "59s"}]}})", 429),
       "in 59 seconds"},
      {{.status = 503, .headers = {{"Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"}}}, "later"},
      {{.status = 529, .headers = {{"x-should-retry", "false"}}}, "later"},
      {plain(R"({"error": {"message": "No.", "code": "insufficient_quota"}})", 429), "credit"}};
  for (const auto& [reply, advice] : hopeless) {
    script({reply});
    EXPECT_THAT(failure().what(), HasSubstr(advice));
  }
  EXPECT_EQ(requests(), 6 + hopeless.size());
}

TEST_P(Contract, AStopEndsAStreamAndAWaitToRetry) {
  stop_at_first_delta = true;
  script({{.pieces = {framed(id, unfinished())}, .then = Scripted::Then::keep_silent}});
  EXPECT_EQ(failure().fault(), Fault::cancelled);
  stop = {};
  script({{.status = 503, .headers = {{"Retry-After", "30"}}}});
  EXPECT_EQ(failure().fault(), Fault::cancelled);
}

TEST_P(Contract, SilenceAfterTheEndIsNoFailure) {
  script({{.pieces = yes().pieces, .then = Scripted::Then::keep_silent},
          {.pieces = yes().pieces, .then = Scripted::Then::hang_up}});
  EXPECT_EQ(ask().message.text, "Yes.");
  EXPECT_EQ(ask().message.text, "Yes.");
}

TEST_P(Contract, APromptThatDoesNotFitIsALimit) {
  for (const char* words :
       {"the input length exceeds the context length", "prompt is too long: 9 tokens > 8 maximum",
        "Your input exceeds the context window of this model.",
        "The input token count (9) exceeds the maximum number allowed (8)."}) {
    script({plain(error_event(id, words).dump(), 400)});
    EXPECT_EQ(failure().fault(), Fault::limit) << words;
  }
}

TEST_P(Contract, TheKeyIsInOneHeaderAndInNoError) {
  if (id == "ollama") return;
  const Json echo = error_event(id, "Bad API key " + kTestKey + ", or " + kTestKey.substr(0, 14));
  for (const int code : {200, 400, 401, 402, 404}) {
    script({plain(echo.dump(), code)});
    const std::string error = failure().what();
    EXPECT_THAT(error, AllOf(HasSubstr("Bad API key ***"), Not(HasSubstr("012345"))));
    EXPECT_EQ(error.contains("replace the key"), code == 400 || code == 401);
  }
  const Seen seen = server.seen(path()).back();
  std::vector<std::string> with_key;
  for (const auto& [header, value] : seen.headers) {
    if (value.contains(kTestKey)) with_key.push_back(header);
  }
  const std::map<std::string, std::string> own{{"anthropic", "x-api-key"},
                                               {"gemini", "x-goog-api-key"}};
  EXPECT_THAT(with_key, ::testing::ElementsAre(own.contains(id) ? own.at(id) : "authorization"));
  EXPECT_THAT(seen.target + seen.body, Not(HasSubstr(kTestKey)));
}

}  // namespace
}  // namespace ibid::testing
