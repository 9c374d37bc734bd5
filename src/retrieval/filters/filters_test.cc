#include <gmock/gmock.h>

#include <random>

#include "base/testing.h"
#include "base/text.h"
#include "document/scanning.h"
#include "retrieval/filters/mentions.h"
#include "retrieval/filters/narrowing.h"
#include "retrieval/follow_up.h"

namespace ibid {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using testing::Scratch;
using ::testing::UnorderedElementsAre;

// A Wednesday.
constexpr Date kToday = std::chrono::year(2026) / 12 / 16;

std::string ranges_in(std::string_view text, Date today = kToday) {
  std::vector<std::string> ranges;
  for (const WrittenRange& found : find_date_ranges(text, today)) {
    ranges.push_back(range_text(found.range));
  }
  return join(ranges, "; ");
}

TEST(DateRanges, AreReadFromWords) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"yesterday's call", "15 Dec 2026"},
      {"the day before yesterday", "14 Dec 2026"},
      {"this week or next week", "14 – 20 Dec 2026; 21 – 27 Dec 2026"},
      {"in the last week", "9 – 16 Dec 2026"},
      {"the last 10 days", "6 – 16 Dec 2026"},
      {"two weeks ago", "30 Nov – 6 Dec 2026"},
      {"last month", "November 2026"},
      {"next month", "January 2027"},
      {"last quarter", "1 Jul – 30 Sep 2026"},
      {"Q1 2024", "1 Jan – 31 Mar 2024"},
      {"the second quarter of last year", "1 Apr – 30 Jun 2025"},
      {"last Wednesday", "9 Dec 2026"},
      {"due on Friday", "18 Dec 2026"},
      {"in May", "May 2026"},
      {"due in May", "May 2027"},
      {"last December", "December 2025"},
      {"März 2024, 2024-02", "March 2024; February 2024"},
      {"on Friday 9 October 2026", "9 Oct 2026"},
      {"2026年3月4日做了什么", "4 Mar 2026"},
      {"March 3rd", "3 Mar 2026"},
      {"since 2026-09-01", "1 Sep – 16 Dec 2026"},
      {"before 2025 and after 25/12/2020", "until 31 Dec 2024; since 26 Dec 2020"},
      {"between November and February 2025", "1 Nov 2024 – 28 Feb 2025"},
      {"from 2019 to 2021", "1 Jan 2019 – 31 Dec 2021"},
      {"in early March, at the end of last month", "1 – 16 Mar 2026; 16 – 30 Nov 2026"},
      {"the last week of February 2024", "23 – 29 Feb 2024"},
      {"due before the end of March", "until 31 Mar 2027"},
      {"May I ask what this may mean?", ""},
      {"the last year of the war, his last week", ""},
      {"Ask Jan and Marco about RFC-2026, v2.2024 and 01/02/2026", ""}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(ranges_in(text), expected) << text;
}

TEST(DateRanges, CrossTheEndOfAYear) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"this week", "28 Dec 2026 – 3 Jan 2027"},
      {"last month, last quarter", "December 2026; 1 Oct – 31 Dec 2026"},
      {"between 20 December and 5 January", "20 Dec 2026 – 5 Jan 2027"},
      {"due between 20 December and 5 January", "20 Dec 2026 – 5 Jan 2027"},
      {"what did I do this December", "December 2026"},
      {"what was due in December", "December 2026"}};
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(ranges_in(text, std::chrono::year(2027) / 1 / 2), expected) << text;
  }
}

std::string jumble(std::mt19937& random, std::string_view parts) {
  const auto words = split(parts, '|');
  std::string text;
  for (auto count = random() % 9; count > 0; --count) {
    text += words[random() % words.size()];
    if (random() % 4 != 0) text += ' ';
  }
  return text;
}

TEST(DateRanges, AreValidAndInOrderWhateverTheText) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string text =
        jumble(random,
               "last|next|the|since|between|and|to|-|31|29|999|0|years|week|ago|February|"
               "early|end|May|of|Q4|2024|9999-12-31|1000-01-01|after|before|Friday|due|日|\xff");
    std::size_t start = 0;
    for (const WrittenRange& found : find_date_ranges(text, kToday)) {
      ASSERT_TRUE(found.range.first.ok() && found.range.last.ok()) << text;
      ASSERT_TRUE(start <= found.start && found.start < found.end && found.end <= text.size())
          << text;
      start = found.start;
    }
  }
}

class Filters : public ::testing::Test {
 protected:
  static Index& demo() {
    static const Scratch folder;
    static Index index(Path(IBID_SOURCE_DIR) / "demo", folder.path());
    index.refresh();
    return index;
  }

  // The labels, with "-" before those that were dropped.
  std::string read(const Query& query) {
    last = narrow(*index, query, kToday);
    std::vector<std::string> labels;
    labels.reserve(last.labels.size());
    for (const FilterLabel& label : last.labels)
      labels.push_back((label.applied ? "" : "-") + label.label);
    return join(labels, "; ");
  }
  std::string read(std::string_view question) { return read(parse_question(question)); }

  std::vector<std::string> notes() const {
    std::vector<std::string> names;
    if (!last.query.within) return names;
    for (const std::uint32_t note : last.query.within->notes) {
      names.emplace_back(without_extension(file_name(last.query.within->snapshot->path(note))));
    }
    return names;
  }
  bool lists() const { return last.query.within && last.query.within->is_the_answer; }

  Index* index = &demo();
  Narrowed last;
};

TEST_F(Filters, AreReadFromTheQuestion) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"What went wrong in the rehearsal, tagged work/billing?", "#work/billing"},
      {"What is the rate limit in #billing?", "#work/billing"},
      {"List notes in #books or #nowhere", "#books or #nowhere"},
      {"Which books are not tagged nonfiction?", "type: book; not #books/nonfiction"},
      {"What did @jiahui say about the cache?", "@Wen Jiahui"},
      {"Which meetings did I have with Priya in November?",
       "type: meeting; @Priya Raman; November 2026"},
      {"What decisions were made about RabbitMQ?", "type: decision"},
      {"notes with status active or proposed", "status: active or proposed"},
      {"Which books have a rating of at least 4?", "type: book; rating ≥ 4"},
      {"Who is the owner of the Billing API?", "Billing API → owner"},
      {"What is owned by Priya?", "owner → Priya Raman"},
      {"Who is the manager of Tomás?", "manages → Tomás Ferreira"},
      {"What superseded ADR-003?", "supersedes → ADR-003 Use RabbitMQ for background jobs"},
      {"What is the rate limit, #nowhere @nobodyy?", "-#nowhere; -@nobodyy"},
      {"How much cardamom goes in, #work?", "-#work"},
      {"What happens on 19 January?", "19 Jan 2027"},
      {"meetings with priya, not in November", "type: meeting; @Priya Raman; not November 2026"},
      {"Which services are not owned by Priya?", "type: service; not owner → Priya Raman"},
      {"What did I do over the last two weeks?", "2 – 16 Dec 2026"},
      {"every book I read in 2019", "type: book; -2019"}};
  for (const auto& [question, labels] : cases) EXPECT_EQ(read(question), labels) << question;
}

TEST_F(Filters, LeaveOrdinaryQuestionsAlone) {
  for (const char* question :
       {"What happened at the meeting with Samira?", "May I deploy on Friday afternoons?",
        "Who is tomas@example.org?", "Why #include `#work` in C#?", "What do customers pay?",
        "How many people were charged twice?", "What were the priorities in Q4 planning?",
        "Why does the Booking service depend on the Billing API?", "What did Priya report?",
        "What does status 429 mean?", "Who won in 1998?", "How do I see today's bookings?",
        "What is a tagged union?", "What does status: done mean?", "What is not owned by Priya?"}) {
    EXPECT_EQ(read(question), "") << question;
    EXPECT_FALSE(last.query.within) << question;
  }
}

TEST_F(Filters, GiveTheNotesThatAreAskedFor) {
  read("every book I read in 2025");
  EXPECT_THAT(notes(), UnorderedElementsAre("Slack Water", "The Salt Cartographer"));
  EXPECT_TRUE(lists());
  EXPECT_THAT(last.query.terms, Not(Contains(::testing::Field(&Term::words, ElementsAre("2025")))));

  read("How many meetings did Greta attend?");
  EXPECT_THAT(notes(), Not(Contains("Greta Vollmer")));

  read("Which meetings mention Driftwood?");
  EXPECT_THAT(notes(), IsSupersetOf({"Q4 planning", "Priya 2026-11-10"}));
  EXPECT_FALSE(lists());

  read("What does the Booking service directly depend on?");
  EXPECT_THAT(notes(),
              UnorderedElementsAre("Booking service", "Billing API", "Notification gateway"));
  for (const char* question :
       {"What depends on the billing database?", "What needs the Billing database?"}) {
    read(question);
    EXPECT_THAT(notes(), UnorderedElementsAre("Billing database", "Billing API", "Booking service",
                                              "Project Driftwood"))
        << question;
    EXPECT_TRUE(lists());
  }
}

TEST_F(Filters, OfAFollowUpReplaceThoseBefore) {
  const Query first = parse_question("What did @tomas do last week?");
  EXPECT_EQ(read(whole_question("And last month?", first)), "@Tomás Ferreira; November 2026");
  EXPECT_EQ(read(whole_question("What about Priya?", first)), "@Priya Raman; 7 – 13 Dec 2026");
  EXPECT_EQ(read(whole_question("and 2026", parse_question("every book I read in 2025"))),
            "type: book; 2026");
  EXPECT_EQ(read(whole_question("Which of them did I like best?", parse_question("list my books"))),
            "type: book");
}

TEST_F(Filters, KeepTheAnswerInNotesWithNoDates) {
  const Scratch vault;
  const Scratch folder;
  Index own(vault.path(), folder.path());
  index = &own;
  vault.write("Cup.md", "France won the cup in 1998, on 12 July. It is kept in Paris today.");
  vault.write("Draw.md",
              "The draw for the cup was held on 4 March 1998 and won praise on 2026-12-16.");
  own.refresh();
  for (const char* question :
       {"Who won the cup in 1998?", "Who won after 1997?", "Where is the cup kept today?"}) {
    read(question);
    EXPECT_TRUE(!last.query.within || std::ranges::contains(notes(), "Cup")) << question;
  }
  EXPECT_EQ(read("What happened on 12 July?"), "12 Jul");
}

TEST_F(Filters, StandAnyJumbleOfTheirWords) {
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = jumble(
        random,
        "#|@|#[[|`|work|tagged|tag|not|or|which|every|books|type|:|status|active|rating|>|4|with|"
        "depends on|owner|of|by|Billing API|Priya|'s|last week|in|2025|notes|edited|温佳慧|\xff");
    read(text);
    const bool applied = std::ranges::any_of(last.labels, &FilterLabel::applied);
    ASSERT_EQ(applied, !notes().empty()) << text;
  }
}

TEST_F(Filters, ChipsAreOnlyForWhatTheVaultKnows) {
  std::vector<std::string> chips;
  for (const KnownMention& mention : known_mentions(
           demo(),
           "@tomas, @zed, Priya Raman and Priya Jones met on 10 December 2026, not 1999-01-01, "
           "about #work and #play, says @tomas. `@ilya`")) {
    chips.push_back(mention.text + "=" + mention.value);
  }
  EXPECT_THAT(chips, ElementsAre("@tomas=Tomás Ferreira", "Priya Raman=Priya Raman", "#work=work",
                                 "10 December 2026=2026-12-10"));
  EXPECT_THAT(known_mentions(demo(), ""), IsEmpty());
}

}  // namespace
}  // namespace ibid
