#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "grounding/answer.h"
#include "grounding/cited_text.h"

namespace ibid::claims {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Texts = std::vector<std::string>;

const Texts kNotes = {"# Soak\n\nThe soak test runs for 36 hours. Results go in rows[2].",
                      "# Budget\n\nThe board did not approve the budget.", "# Cats\n\nCats sleep."};

Span whole_note(const std::string& text) {
  auto note = std::make_shared<Note>();
  note->document = read_document("Note.md", text, {});
  return span_at("", note, {0, static_cast<std::uint32_t>(text.size())});
}

Support support_of(const Texts& notes, Basis basis = {}) {
  for (const std::string& note : notes) basis.sources.push_back(whole_note(note));
  return Support(std::move(basis));
}

// The same answer must come of any split of the stream, so each case is tried under several.
std::string cited(std::string_view reply, const Texts& notes = kNotes, Basis basis = {}) {
  const Support support = support_of(notes, std::move(basis));
  std::mt19937 random(6);
  std::set<std::string> results;
  for (int round = 0; round < 8; ++round) {
    std::string streamed;
    CitedText text(support, [&](std::string_view more) { streamed += more; });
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

Verdict verdict_on(std::string_view claim, const std::string& note, Basis basis = {}) {
  const std::size_t first = 0;
  return support_of({note}, std::move(basis)).check(claim, {&first, 1});
}

void expect_verdicts(const std::string& note, const Texts& right, const Texts& wrong) {
  for (const std::string& claim : right) {
    const Verdict verdict = verdict_on(claim, note);
    EXPECT_EQ(verdict.reason, "") << claim;
    EXPECT_NE(verdict.kind, Verdict::Kind::no_claim) << claim;
  }
  for (const std::string& claim : wrong) EXPECT_NE(verdict_on(claim, note).reason, "") << claim;
}

TEST(CitedText, ResolvesEveryFormOfMarker) {
  EXPECT_EQ(cited("Yes [1, 2]."), "Yes [1][2].");
  EXPECT_EQ(cited("Yes [1], [2]."), "Yes [1][2].");
  EXPECT_EQ(cited("Yes[^1]."), "Yes [1].");
  EXPECT_EQ(cited("是的【1】。"), "是的[1]。");
  EXPECT_EQ(cited("Yes [1-3]"), "Yes [1][2][3]");
  EXPECT_EQ(cited("Yes [Source 2]."), "Yes [2].");
  for (const char* marker : {"[7](HR/Bob.md)", "[Source 7: HR.md]", "[123]", "［7］"}) {
    EXPECT_EQ(cited(std::string("Yes ") + marker + "."), "Yes [?].");
  }
}

TEST(CitedText, LeavesCodeLinksAndYearsAlone) {
  for (const char* reply : {"Use `items[9]` here:", "```\nx = items[9]\n\ny = [1, 9] [!]\n```",
                            "See rows[2]:", "Use args[0]:", "A [9](http://example.org) link:",
                            "In [2024] too:", "- [x] done [", "~~~\na [9]\n~~~"}) {
    EXPECT_EQ(cited(reply), reply);
  }
  EXPECT_EQ(cited("```\n[9]\n```\nYes [9]."), "```\n[9]\n```\nYes [?].");
  EXPECT_EQ(cited("A ` here [7].\nAnd ``` there [7]."), "A ` here [?].\nAnd ``` there [?].");
}

TEST(CitedText, GivesASupportedSentenceTheRightMarker) {
  EXPECT_EQ(cited("The soak test runs 36 hours. Cats sleep. [3] Fine."),
            "The soak test runs 36 hours. [1] Cats sleep. [3] Fine.");
  EXPECT_EQ(cited("The soak test runs 36 hours [2]. Cats sleep [3][7]."),
            "The soak test runs 36 hours [1]. Cats sleep [3].");
  EXPECT_EQ(cited("[2] The soak test runs 36 hours."), "The soak test runs 36 hours. [1]");
  EXPECT_EQ(cited("The soak test runs 36 hours [1], and cats sleep [3]."),
            "The soak test runs 36 hours, and cats sleep [1][3].");
  EXPECT_EQ(cited("According to [3], cats sleep."), "According to [3], cats sleep.");
}

TEST(CitedText, MarksAnUnsupportedSentenceInPlace) {
  EXPECT_EQ(cited("1. The soak test runs for 36 hours [1].\n2. It runs for 48 hours [1]."),
            "1. The soak test runs for 36 hours [1].\n2. It runs for 48 hours [1][!].");
  EXPECT_EQ(cited("The board did approve the budget.\n\nSources: [2]"),
            "The board did approve the budget. [!]\n\nSources: [2]");
  EXPECT_EQ(cited("Dogs bark at night [3]."), "Dogs bark at night [3][!].");
  EXPECT_EQ(cited("| test | runs for |\n|---|---|\n| soak | 36 hours |\n| soak | 48 hours | [1]"),
            "| test | runs for |\n|---|---|\n| soak | 36 hours [1] |\n| soak | 48 hours [1][!] |");
}

TEST(CitedText, PassesOverWhatIsNoClaim) {
  for (const char* reply : {"## Plans for 2031", "Here are the 14 steps:", "Shall I look at 2031?",
                            "The notes do not say who runs the soak test.",
                            "Let me know if you want more details about anything."}) {
    EXPECT_EQ(cited(reply), reply);
  }
  EXPECT_EQ(cited("Cats sleep [!]."), "Cats sleep (!). [3]");
  EXPECT_EQ(as_plain_words("A [1][!]. B [?]. `[!]`"), "A (unconfirmed). B. `[!]`");
}

TEST(CitedText, StreamsWordsAtOnceAndSaysWhereEachClaimIs) {
  const Support support = support_of(kNotes);
  CitedText text(support, [](std::string_view) {});
  text.feed("- The soak test [2] runs for 36");
  EXPECT_EQ(text.text(), "- The soak test runs for 36");
  text.feed(" hours.\n- It runs for 48 hours [7].\n");
  text.finish();
  Texts places;
  for (const Claim& claim : text.claims()) {
    places.push_back(text.text().substr(claim.start, claim.end - claim.start));
  }
  EXPECT_THAT(places,
              ElementsAre("The soak test runs for 36 hours. [1]", "It runs for 48 hours [?][!]."));
  EXPECT_THAT(text.invented(), ElementsAre(7));
  const Range range = text.claims()[0].verdict.sentences.at(0).range;
  EXPECT_EQ(kNotes[0].substr(range.start, range.size()), "The soak test runs for 36 hours.");
}

TEST(CitedText, LetsAParagraphsMarkerCoverALooseSentence) {
  const Support support = support_of(kNotes);
  const auto claims = [&](std::string_view reply) {
    CitedText text(support, [](std::string_view) {});
    text.feed(reply);
    text.finish();
    EXPECT_FALSE(text.text().contains(kFlag)) << text.text();
    return text.claims().size();
  };
  EXPECT_EQ(claims("The soak test is a lengthy exercise. It runs for 36 hours [1]."), 2U);
  EXPECT_EQ(claims("The soak test is a lengthy exercise.\n\nIt runs for 36 hours [1]."), 1U);
}

TEST(CitedText, HasOneFlagForEachUnsupportedClaimWhateverTheModelWrites) {
  const auto pieces = split(
      "[1]~[9]~[!]~[~]~!~. ~.~ ~\n~\n\n~|~- ~**~\"~soak~runs~not~48~36 hours~"
      "3 May~half~€~Ann~。~是~\xE3~1,~and a~:~a",
      '~');
  const Support support = support_of(kNotes);
  std::mt19937 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string reply;
    for (auto left = random() % 24; left > 0; --left) reply += pieces[random() % pieces.size()];
    CitedText text(support, [](std::string_view) {});
    text.feed(reply);
    text.finish();
    std::ptrdiff_t flags = 0;
    for (std::size_t at = 0; (at = text.text().find(kFlag, at)) != std::string::npos; ++at) ++flags;
    ASSERT_EQ(flags, std::ssize(text.claims()) -
                         std::ranges::count_if(text.claims(), &Claim::is_supported))
        << reply;
    std::size_t end = 0;
    for (const Claim& claim : text.claims()) {
      ASSERT_TRUE(end <= claim.start && claim.start < claim.end) << reply;
      end = claim.end;
    }
    ASSERT_LE(end, text.text().size());
  }
}

TEST(Support, ReadsNumbersWithTheirUnits) {
  expect_verdicts(
      "The drill takes 30 min and costs $4,512. Half of the crew joins. The hall is 10 km away.",
      {"The drill takes half an hour.", "The drill takes thirty minutes.",
       "The drill costs 4512 dollars.", "The drill costs about $4,500.",
       "The drill costs over $4k.", "50 percent of the crew joins.", "The hall is 6.2 miles away."},
      {"The drill takes 30 hours.", "The drill takes an hour.", "The drill costs €4,512.",
       "The drill costs $4,500.", "The drill costs about $3,000.", "The drill costs $512.",
       "The drill costs under $4,000.", "A third of the crew joins.",
       "The hall is 10 miles away."});
  EXPECT_EQ(verdict_on("The drill takes 30 minutes.", "The drill takes 45 minutes.").reason,
            "the note says 45 minutes, not 30 minutes");
}

TEST(Support, ReadsDatesInAnySpelling) {
  expect_verdicts("---\ndate: 2026-03-03\n---\nThe audit starts on 9 April at 15:30.",
                  {"The audit starts on April 9th, 2026.", "The audit starts in April at 3:30 pm.",
                   "As of Tuesday, March 3, the audit starts on 2026-04-09."},
                  {"The audit starts on 9 May.", "The audit starts on 19 April.",
                   "The audit starts on 9 April 2019.", "The audit starts at 3:30 am.",
                   "The audit starts on 3 March."});
}

TEST(Support, WantsNumbersAndNamesInTheirOwnRoles) {
  expect_verdicts(
      "Ann Lee hired Bo Chan in 2019. Prices rose from 12 to 15 euros. The van has 4 doors and 7 "
      "seats.\n\n| room | desks |\n|---|---|\n| attic | 3 |\n| cellar | 9 |",
      {"Bo Chan was hired by Ann Lee.", "Prices went up to €15 from €12.",
       "The van has seven seats.", "The cellar has nine desks."},
      {"Bo Chan hired Ann Lee.", "Ann Lee was hired by Bo Chan.", "Ann Lee hired Cy Dunn.",
       "Ann Moss hired Bo Chan.", "Prices rose from 15 to 12 euros.", "The van has 7 doors.",
       "The attic has 9 desks."});
}

TEST(Support, SeesAReversedMeaning) {
  expect_verdicts(
      "The board did not approve the budget, but approved the new roof. Tests run before the "
      "release.",
      {"The budget wasn't approved.", "The board rejected the budget.",
       "The board approved the new roof.", "The release comes after the tests run."},
      {"The board approved the budget.", "The board did not approve the new roof.",
       "The board rejected the new roof.", "Tests run after the release."});
}

TEST(Support, SeesADoubleNegativeAndALimit) {
  expect_verdicts("Guests may not bid for lots. The shop is open except on holidays.",
                  {"Guests are barred from bidding for lots.", "The shop is not open on holidays."},
                  {"Guests are not barred from bidding for lots."});
}

TEST(Support, SeesAnotherThingAndAnInventedClause) {
  const std::string note = "Mia is allergic to sesame. The cook roasts peanuts.";
  expect_verdicts(note, {"Mia has a sesame allergy.", "Mia is allergic to sesame seeds."},
                  {"Mia is allergic to peanuts.", "Mia has a walnut allergy.", "Walnuts.",
                   "Mia is allergic to sesame and walnuts.",
                   "Mia is allergic to sesame, which once put her brother in hospital."});
  EXPECT_EQ(
      verdict_on("Mia is allergic to walnuts.", note, {.question = "Is Mia allergic to walnuts?"})
          .reason,
      "the note says sesame, not walnuts");
  const auto all_alike = [](std::span<const std::string> words) {
    return std::vector(words.size(), Embedding{{1}, 1});
  };
  EXPECT_EQ(verdict_on("Mia is allergic to benne.", note, {.embed = all_alike}).reason, "");
}

TEST(CitedText, ChecksAClaimThatLooksLikeNone) {
  for (const char* reply :
       {"The notes say that the soak test does not run for hours [1].",
        "**The board did approve the budget** [2]", "The soak test runs for 48 hours [1]:",
        "I can confirm that the board approved the budget [2]."}) {
    EXPECT_THAT(cited(reply), HasSubstr(kFlag));
  }
  for (const char* reply : {"There is no information about dogs.", "The notes say nothing of dogs.",
                            "The notes show a soak test, but do not say who runs it."}) {
    EXPECT_EQ(verdict_on(reply, kNotes[0]).kind, Verdict::Kind::declines) << reply;
  }
}

TEST(Support, WantsQuotationsWordForWord) {
  expect_verdicts("Ann called the plan \"bold, and rather late\".",
                  {"Ann called the plan “bold and rather late”.", "Ann called it \"bold … late\"."},
                  {"Ann called the plan \"bold and very late\"."});
}

TEST(Support, ChecksOtherLanguages) {
  expect_verdicts("Die Probe dauert zwei Stunden und kostet 1.200 Euro.",
                  {"Die Probe dauert 120 Minuten.", "The rehearsal costs €1,200."},
                  {"Die Probe dauert nicht zwei Stunden.", "The rehearsal takes three hours."});
  expect_verdicts("会议持续十五分钟。预算不能增加。", {"会议持续15分钟。"},
                  {"会议持续30分钟。", "预算能增加。"});
}

TEST(Support, AllowsConnectionsAndTheQuestionButNoFalsePremise) {
  EXPECT_EQ(
      cited("Harbour depends on Ledger.", kNotes, {.connections = {"Harbour depends on Ledger"}}),
      "Harbour depends on Ledger.");
  EXPECT_THAT(
      cited("Ledger depends on Harbour.", kNotes, {.connections = {"Harbour depends on Ledger"}}),
      HasSubstr(kFlag));
  const Basis asked{.question = "Does the soak test for Orion run for 48 hours?"};
  EXPECT_THAT(
      verdict_on("For Orion, the soak test runs for 36 hours, not 48 hours.", kNotes[0], asked)
          .reason,
      IsEmpty());
  EXPECT_NE(verdict_on("Yes, the soak test runs for 48 hours.", kNotes[0], asked).reason, "");
}

TEST(QuotedAnswer, ListsEachQuoteUnderItsTitleWithNoMarkersOfItsOwn) {
  Span quote = whole_note("# Plan\n\nUrgent [!] as in [2].");
  quote.range.start = 8;
  EXPECT_EQ(quoted_answer({&quote, 1}, true).text, "- **Plan**: Urgent (!) as in (2). [1]");
}

}  // namespace
}  // namespace ibid::claims
