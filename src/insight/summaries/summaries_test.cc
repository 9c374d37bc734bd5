#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "base/text.h"
#include "insight/summaries/requests.h"
#include "insight/summaries/stepping.h"

namespace ibid {
namespace {

using Of = SummaryRequest::Of;

TEST(SummaryRequests, NameWhatIsToBeSummarised) {
  const auto command =
      parse_summary_request("/summarise --digest Work/My plans --yes").value_or(SummaryRequest());
  EXPECT_EQ(command.name, "Work/My plans");
  EXPECT_TRUE(command.confirmed && command.shape == SummaryShape::digest && !command.quotes);
  EXPECT_EQ(parse_summary_request("Please sum up the Work folder.").value_or(SummaryRequest()).of,
            Of::folder_name);
  EXPECT_EQ(parse_summary_request("Summarize this note").value_or(SummaryRequest()).of,
            Of::open_note);
  for (const char* other : {"/summarised", "summarise these", "Summarise this note in German",
                            "what is a summary?", "summarise"}) {
    EXPECT_FALSE(parse_summary_request(other)) << other;
  }
}

TEST(SummaryRequests, OnlyAPlainYesAgrees) {
  for (const char* reply : {"yes", "OK", "Yes, please", "go ahead", "a digest"}) {
    EXPECT_EQ(parse_go_ahead(reply, SummaryShape::digest), SummaryShape::digest) << reply;
  }
  for (const char* reply : {"no", "", "please", "yes but only 2025", "overview of billing?"}) {
    EXPECT_FALSE(parse_go_ahead(reply, SummaryShape::digest)) << reply;
  }
}

TEST(SummaryRequests, AFlagIsNeverPartOfTheName) {
  const auto words = split("--yes|--digest|--quotes|a|\xFF|/|  |\n|[[|folder|the", '|');
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    std::string rest;
    for (auto left = random() % 6; left > 0; --left)
      (rest += ' ') += words[random() % words.size()];
    const auto request = parse_summary_request("/summarise" + rest);
    ASSERT_TRUE(request);
    EXPECT_FALSE(request->name.starts_with("--") || request->name.ends_with(" --yes")) << rest;
    EXPECT_TRUE(!request->confirmed || rest.contains("--yes"));
    EXPECT_FALSE(parse_summary_request("summarise" + rest).value_or(SummaryRequest()).confirmed);
  }
}

class StepCounter final : public ChatModel {
 public:
  std::string name() const override { return "engine"; }
  bool is_local() const override { return true; }
  int context_tokens() const override { return 4096; }
  Reply stream(const ChatRequest& request, const std::function<void(const Delta&)>& on_delta,
               const std::stop_token& stop) override {
    prompts.push_back(request.messages.back().text);
    limits.push_back(request.max_output_tokens);
    if (prompts.size() == stops_at) source.request_stop();
    was_interrupted |= stop.stop_requested();
    on_delta({Delta::Kind::text, "Word"});
    return {};
  }

  std::vector<std::string> prompts;
  std::vector<int> limits;
  std::size_t stops_at = 0;
  std::stop_source source;
  bool was_interrupted = false;
};

void ask_in_steps(StepCounter& engine, const std::string& text) {
  SteppingModel(engine, [] { return true; })
      .stream(
          {.messages = {{Role::user, text}}, .max_output_tokens = 50}, [](const Delta&) {},
          engine.source.get_token());
}

TEST(SteppingModel, GrowsThePromptAndEndsNoStep) {
  std::string text;
  for (int i = 0; i < 300; ++i) text += "潮汐";
  StepCounter whole;
  ask_in_steps(whole, text);
  ASSERT_GT(whole.prompts.size(), 3U);
  for (std::size_t i = 1; i < whole.prompts.size(); ++i) {
    EXPECT_TRUE(whole.prompts[i].starts_with(whole.prompts[i - 1]));
    EXPECT_EQ(whole.prompts[i].size() % 3, 0U);
    EXPECT_EQ(whole.limits[i - 1], 1);
  }
  EXPECT_EQ(std::pair(whole.prompts.back(), whole.limits.back()), std::pair(text, 50));

  StepCounter stopped;
  stopped.stops_at = 2;
  EXPECT_THROW(ask_in_steps(stopped, text), Error);
  EXPECT_EQ(stopped.prompts.size(), 2U);
  EXPECT_FALSE(stopped.was_interrupted);
}

}  // namespace
}  // namespace ibid
