#include "retrieval/evidence/evidence.h"

#include <gmock/gmock.h>

#include <random>

#include "base/format.h"
#include "base/testing.h"
#include "index/index.h"
#include "retrieval/filters/narrowing.h"
#include "retrieval/ranking/snippet.h"

namespace ibid {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::Scratch;

class Gathering : public ::testing::Test {
 protected:
  Evidence gather(const Query& query) {
    index.refresh();
    const Ranking ranking =
        rank(*index.snapshot(), query, Language::english,
             score_keywords(*index.snapshot(), query, Language::english), {}, notes_wanted(query));
    return gather_evidence(
        {.query = query, .searches = {{"", &ranking}}, .budget = budget, .generous = generous});
  }
  Evidence gather(std::string_view question) { return gather(parse_question(question)); }

  static std::string text_of(const std::vector<Span>& spans) {
    std::string text;
    for (const Span& span : spans) (text += source_text(span)) += '\n';
    return text;
  }
  std::string read(std::string_view question) { return text_of(gather(question).excerpts); }

  static std::string filler(int sentences, std::string_view mark = "") {
    std::string text;
    for (int i = 0; i < sentences; ++i) {
      text += formatted(
          "Nothing more came of point {}{} on that long and rainy afternoon in the hall. ", mark,
          i);
    }
    return text;
  }

  Scratch vault;
  Scratch folder;
  Index index{vault.path(), folder.path()};
  std::size_t budget = 20'000;
  bool generous = false;
};

TEST_F(Gathering, TheAmountAdapts) {
  vault.write("a.md", filler(10) + "The soak test runs for 36 hours. " + filler(10, "b"));
  Query query = parse_question("For how many hours does the soak test run?");
  const std::string fact = text_of(gather(query).excerpts);
  EXPECT_THAT(fact, HasSubstr("36 hours"));
  EXPECT_LT(fact.size(), 600U);
  query.deeper = true;
  EXPECT_GT(text_of(gather(query).excerpts).size(), 2 * fact.size());
  EXPECT_GT(read("Tell me about the soak test").size(), 2 * fact.size());
  generous = true;
  EXPECT_THAT(read("How long does the soak test run?"), HasSubstr(filler(10)));
}

TEST_F(Gathering, ASentenceComesWithWhatMakesItReadable) {
  vault.write("a.md", filler(5) +
                          "Ada Byrne joined in May. She likes tea. She keeps the vault key. " +
                          filler(5, "b"));
  vault.write("b.md",
              "| level | respond within |\n|---|---|\n| one | an hour |\n| two | a day |\n| "
              "cosmetic | a month |\n");
  vault.write("c.md", "Never give the dog these:\n\n- onions\n- grapes\n- bones\n- chocolate\n\n" +
                          filler(3));
  EXPECT_THAT(read("Who keeps the vault key?"), HasSubstr("Ada Byrne"));
  EXPECT_THAT(text_of(gather("cosmetic").quotes), HasSubstr("respond within"));
  EXPECT_THAT(read("chocolate"), HasSubstr("Never give"));
}

TEST_F(Gathering, WhatIsSaidTwiceIsReadOnceButADisagreementIsKept) {
  vault.write("a.md", "Backups of the ledger are kept for 35 days.");
  vault.write("b.md", "**Backups** of a ledger were kept for 35 days!");
  vault.write("c.md", "Backups of the ledger are kept for 30 days.");
  vault.write("d.md", "Backups of the ledger are not kept for 35 days.");
  const Evidence found = gather("How long are ledger backups kept?");
  EXPECT_EQ(found.excerpts.size(), 3U);
  EXPECT_THAT(text_of(found.excerpts),
              ::testing::AllOf(HasSubstr("30 days"), HasSubstr("not kept")));
}

TEST_F(Gathering, ASecondStepComesWithItsBridge) {
  vault.write("Heron.md", "Heron is the tide service. " + filler(6) +
                              "It was written by [[Ada Byrne]]. " + filler(6, "b"));
  vault.write("Ada Byrne.md", "An engineer from Cork. Plays the oboe.");
  const std::string text = read("Which instrument does the author of the Heron tide service play?");
  EXPECT_THAT(text, ::testing::AllOf(HasSubstr("written by Ada Byrne"), HasSubstr("oboe")));
}

TEST_F(Gathering, AListHasALineOfEachNoteOrSaysHowManyWereRead) {
  for (int i = 0; i < 40; ++i) {
    vault.write(formatted("{}.md", i),
                formatted("{}Saw a heron at pond {}. {}", filler(2), i, filler(2, "b")));
    vault.write(formatted("other {}.md", i), formatted("Saw a duck at pond {}.", i));
  }
  const Evidence all = gather("List every heron");
  ASSERT_TRUE(all.tally);
  EXPECT_EQ(all.tally->read, 40U);
  EXPECT_FALSE(all.is_partial);
  ASSERT_EQ(all.quotes.size(), 40U);
  for (const Span& quote : all.quotes)
    EXPECT_THAT(quote.readable(), ::testing::StartsWith("Saw a heron"));
  budget = 500;
  const Evidence some = gather("List every heron");
  ASSERT_TRUE(some.tally);
  EXPECT_EQ(some.tally->total, 40U);
  EXPECT_TRUE(some.is_partial);
  EXPECT_THAT(some.notices,
              ::testing::Contains(HasSubstr(formatted("{} of 40 notes", some.tally->read))));
}

TEST_F(Gathering, AListInOneNoteIsWholeThroughAllItsPassages) {
  std::string list = "# Seeds\n\n";
  for (int i = 0; i < 300; ++i) list += formatted("- variety number {}\n", i);
  vault.write("a.md", list);
  const Evidence all = gather("List all seeds");
  ASSERT_EQ(all.quotes.size(), 1U);
  EXPECT_EQ(std::ranges::count(all.quotes[0].source(), '-'), 300);
  EXPECT_THAT(all.notices, IsEmpty());
  budget = 1000;
  const Evidence some = gather("List all seeds");
  EXPECT_LE(text_of(some.excerpts).size(), budget + 1);
  EXPECT_THAT(some.notices, ::testing::Contains(HasSubstr("of 300 items")));
}

TEST_F(Gathering, ACountThatOneSentenceGivesIsNoList) {
  vault.write("a.md", "The audit found 43 faults.");
  vault.write("b.md", "We talked about the faults that the audit found.");
  const Evidence found = gather("How many faults has the audit found?");
  EXPECT_FALSE(found.tally);
  EXPECT_THAT(found.quotes.front().readable(), HasSubstr("43"));
}

TEST_F(Gathering, WhatAFilterPickedOutIsListedByItsPlaces) {
  vault.write("a.md", "Intro.\n\n- [ ] Sweep !\n- [ ] Dust\n- [x] Mop !\n");
  index.refresh();
  Query query;
  query.within = {index.snapshot(), {0}, true, [](const Document& document) {
                    return std::vector{static_cast<std::uint32_t>(document.text.find('!')),
                                       static_cast<std::uint32_t>(document.text.rfind('!'))};
                  }};
  const std::string text = text_of(gather(query).quotes);
  EXPECT_THAT(
      text, ::testing::AllOf(HasSubstr("[ ] Sweep"), HasSubstr("[x] Mop"), Not(HasSubstr("Dust"))));
}

TEST_F(Gathering, AListOfTasksHasThoseThatPassAndNoOthers) {
  vault.write("Boat.md",
              "---\nwith: '@ada'\n---\nOpen tasks pile up.\n\n- [ ] Sand. Then oil. 📅 2026-03-01\n"
              "- [x] Tar 📅 2026-03-01\n- [/] Rig @ada 📅 2026-03-10\n- [-] Sell\n");
  vault.write("Shed.md", "- TODO Sweep\n- [ ] \n- Saw\n");
  index.refresh();
  const auto listed = [&](std::string_view question) {
    const Query typed = parse_question(question);
    const Evidence found = gather(narrow(index, typed, std::chrono::year(2026) / 3 / 10).query);
    std::string names;
    for (const char* name : {"Sand. Then oil", "Tar", "Rig", "Sell", "Sweep", "Saw", "pile"}) {
      if (text_of(found.excerpts).contains(name)) (names += name) += ';';
    }
    return names;
  };
  EXPECT_EQ(listed("List all my open tasks"), "Sand. Then oil;Rig;Sweep;");
  EXPECT_EQ(listed("what is overdue?"), "Sand. Then oil;");
  EXPECT_EQ(listed("Which tasks are due today?"), "Rig;");
  EXPECT_EQ(listed("Open tasks for @ada"), "Rig;");
  EXPECT_EQ(listed("What is left to do?"), "Sand. Then oil;Rig;Sweep;");
  EXPECT_EQ(listed("Which tasks are not done in the shed?"), "Sweep;");
}

TEST_F(Gathering, ADiagramIsReadButProseIsShown) {
  vault.write("a.md",
              "The quay has parts:\n\n```mermaid\ngraph LR\n  Crane --> Barge\n```\n\n"
              "```sh\nmoor --slowly\n```\n");
  const Evidence found = gather("crane barge");
  EXPECT_THAT(text_of(found.excerpts), HasSubstr("Crane --> Barge"));
  EXPECT_THAT(text_of(found.quotes), Not(HasSubstr("-->")));
  EXPECT_THAT(text_of(gather("moor slowly").quotes), HasSubstr("moor --slowly"));
  Span passage = found.excerpts.front();
  passage.range = passage.context().range;
  const TermMatcher matcher(parse_question("crane"), std::array{1.0F}, Language::english);
  EXPECT_EQ(snippet(passage, matcher).source(), "The quay has parts:");
}

TEST_F(Gathering, WithNoModelOneSharedWordIsALooseMatchUnlessANameIsUnknown) {
  vault.write("a.md", "The councils are responsible for sewage.");
  vault.write("b.md", "The harbour is deep.");
  const Evidence found = gather("Who looks after sewage these days?");
  EXPECT_THAT(text_of(found.excerpts), HasSubstr("councils"));
  EXPECT_THAT(gather("How deep is the Mariana Trench?").excerpts, IsEmpty());
}

TEST_F(Gathering, ExcerptsOfAnyNotesStayApartAndWithinTheBudget) {
  constexpr std::array kPieces = {
      "heron ",  "pond. ", "It ",    "She ",   "why? ",    "these:",
      "\n",      "\n\n",   "\n- ",   "\n  - ", "\n# ",     "\n| a | b |\n|-|-|\n| heron | 2 |\n",
      "\n```\n", "\r\n",   "池塘。", "![[x]]", "\n- [ ] ", "\n> ",
      "%%"};
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    for (const char* name : {"a.md", "b.md", "c.md"}) {
      std::string text(round + 1, '\n');
      for (int i = 0; i < 150; ++i) text += kPieces.at(random() % kPieces.size());
      vault.write(name, text);
    }
    budget = 600 + (random() % 2000);
    generous = round % 4 == 0;
    for (const char* question : {"Where is the heron pond?", "List every heron"}) {
      const std::vector<Span> excerpts = gather(question).excerpts;
      std::size_t size = 0;
      for (std::size_t i = 0; i < excerpts.size(); ++i) {
        ASSERT_LE(excerpts[i].range.start, excerpts[i].range.end);
        size += excerpts[i].readable().size();
        if (i == 0 || excerpts[i - 1].note != excerpts[i].note) continue;
        EXPECT_LE(excerpts[i - 1].range.end, excerpts[i].range.start) << round;
      }
      if (excerpts.size() > 1) {
        EXPECT_LE(size, budget) << round << question;
      }
    }
  }
}

}  // namespace
}  // namespace ibid
