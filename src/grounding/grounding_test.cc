#include <gmock/gmock.h>

#include <random>

#include "grounding/cited_text.h"

namespace ibid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const std::vector<std::string> kSources = {
    "Soak\nThe soak test runs for 36 hours. Results go in rows[2].",
    "Budget\nThe board did not approve the budget.", "Cats\nCats sleep."};

// The same answer must come of any split of the stream, so each case is tried under many.
std::string cited(std::string_view reply) {
  std::mt19937 random(6);
  std::set<std::string> results;
  for (int round = 0; round < 30; ++round) {
    std::string streamed;
    CitedText text(kSources, [&](std::string_view more) { streamed += more; });
    for (std::string_view rest = reply; !rest.empty();) {
      const std::string_view piece = rest.substr(0, round == 0 ? rest.size() : 1 + (random() % 5));
      text.feed(piece);
      rest.remove_prefix(piece.size());
    }
    text.finish();
    EXPECT_EQ(streamed, text.text());
    results.insert(streamed);
  }
  EXPECT_EQ(results.size(), 1U) << reply;
  return *results.begin();
}

TEST(CitedText, ResolvesEveryFormOfMarker) {
  EXPECT_EQ(cited("Yes [1, 2]."), "Yes [1][2].");
  EXPECT_EQ(cited("Yes[^1]."), "Yes [1].");
  EXPECT_EQ(cited("是的【1】。"), "是的[1]。");
  EXPECT_EQ(cited("Yes [1-3]"), "Yes [1][2][3]");
  EXPECT_EQ(cited("Yes [Source 2]."), "Yes [2].");
}

TEST(CitedText, LeavesCodeLinksAndYearsAlone) {
  for (const char* reply : {"Use `items[9]` here.", "```\nx = items[9]\ny = [1, 9]\n```",
                            "See rows[2].", "Use args[0].", "A [9](http://example.org) link.",
                            "In [2024] too.", "- [x] done [", "~~~\na [9]\n~~~"}) {
    EXPECT_EQ(cited(reply), reply);
  }
  EXPECT_EQ(cited("```\n[9]\n```\nYes [9]."), "```\n[9]\n```\nYes [?].");
}

TEST(CitedText, NeverMakesASourceOfWhatWasNotRead) {
  CitedText text(kSources, [](std::string_view) {});
  text.feed("Cats sleep [3][7].");
  text.finish();
  EXPECT_EQ(text.text(), "Cats sleep [3][?].");
  EXPECT_THAT(text.cited(), ElementsAre(3));
  EXPECT_THAT(text.invented(), ElementsAre(7));
  EXPECT_THAT(text.doubtful(), IsEmpty());
}

TEST(CitedText, SeesThroughOtherDressingsOfAMarker) {
  for (const char* marker : {"[7](HR/Bob.md)", "[Source 7: HR.md]", "[123]", "［7］"}) {
    EXPECT_EQ(cited(std::string("Yes ") + marker + "."), "Yes [?].");
  }
  EXPECT_EQ(cited("Yes [1](Soak.md) [1-20]."), "Yes [1] [1][?].");
  EXPECT_EQ(cited("A stray ` here [7].\nAnd ``` there [7]."),
            "A stray ` here [?].\nAnd ``` there [?].");
}

TEST(CitedText, ComparesWholeNumbersWhereverTheMarkerIs) {
  const std::vector<std::string> sources = {
      "Budget\nThe budget is $4,500 at a rate of 2.5 percent."};
  const auto doubted = [&](std::string_view reply) {
    CitedText text(sources, [](std::string_view) {});
    text.feed(reply);
    text.finish();
    return !text.doubtful().empty();
  };
  EXPECT_FALSE(doubted("The budget is $4500 at 2,5 percent [1]."));
  EXPECT_TRUE(doubted("The budget is $500 [1]."));
  EXPECT_TRUE(doubted("The rate is 5.2 percent [1]."));
  EXPECT_TRUE(doubted("The budget is $900.\n\nSources: [1]"));
}

TEST(CitedText, MarksOnlyWhatASourceSays) {
  EXPECT_EQ(cited("The soak test runs 36 hours. Cats sleep. [3] Fine."),
            "The soak test runs 36 hours. [1] Cats sleep. [3] Fine.");
  for (const char* reply : {"The soak test runs 48 hours.", "The board did approve the budget.",
                            "Dogs bark at night.", "Results run for 36 hours."}) {
    EXPECT_EQ(cited(reply), reply);
  }
}

TEST(CitedText, DoubtsANumberThatTheSourceLacks) {
  CitedText text(kSources, [](std::string_view) {});
  text.feed("1. The soak test runs for 36 hours [1].\n2. It runs for 48 hours [1].");
  text.finish();
  EXPECT_THAT(text.doubtful(), ElementsAre("It runs for 48 hours."));
}

}  // namespace
}  // namespace ibid
