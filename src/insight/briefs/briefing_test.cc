#include "insight/briefs/briefing.h"

#include <gtest/gtest.h>

#include <random>

#include "insight/briefs/action_items.h"
#include "insight/briefs/edits.h"
#include "insight/briefs/happenings.h"

namespace ibid {
namespace {

TEST(BriefRequest, TakesOnlyWhatIsSurelyOne) {
  using enum BriefRequest::Kind;
  for (const char* message : {"Brief me on my day", "brief me", "Please brief me for tomorrow.",
                              "What's on today?", "what’s on my agenda for tomorrow", "/brief x",
                              "Give me my daily briefing", "What do I have today?"}) {
    EXPECT_EQ(brief_request(message).transform([](const auto& one) { return one.kind; }), day)
        << message;
  }
  for (const char* message :
       {"What changed this week?", "what has changed since Monday", "What did I change yesterday?",
        "What changed in my notes?", "What's new in the last 3 days", "/changes",
        "What changed last month in my vault?"}) {
    EXPECT_EQ(brief_request(message).transform([](const auto& one) { return one.kind; }), changes)
        << message;
  }
  for (const char* message :
       {"Brief me on Project Gangway", "Brief me on March", "What changed?",
        "What changed in 2019?", "What changed in the billing API this week?", "What's new in CSS?",
        "What is on?", "What changed this week, and tag those notes", "What's on the menu today?",
        "/briefcase", "What has changed since 1990?", "What changed since the outage?", "On today",
        ""}) {
    EXPECT_FALSE(brief_request(message)) << message;
  }
}

TEST(Happenings, TellTimesFromOtherNumbers) {
  const auto time_of = [](const std::string& line) {
    const auto note = std::make_shared<Note>("a.md", "", read_document("a.md", line, {}));
    const auto found = happenings_in("", note, std::chrono::year(2027) / 1 / 4, {});
    return found.at(0).time.value_or(std::chrono::minutes(-1)).count();
  };
  EXPECT_EQ(time_of("Dentist on 2027-01-04 at 9:05 pm"), (21 * 60) + 5);
  EXPECT_EQ(time_of("Launch 2027-01-04T10:30"), (10 * 60) + 30);
  EXPECT_EQ(time_of("On 2027-01-04 at 12am"), 0);
  EXPECT_EQ(time_of("Read John 3:16 on 2027-01-04"), -1);
  EXPECT_EQ(time_of("A 1:1 on 2027-01-04 took 45:99"), -1);
}

TEST(Briefs, AnyTextGivesSpansWithinTheNote) {
  const std::vector<std::string> pieces = {"\n",     "\r\n",         "- ",         "- [ ] ",
                                           "- [x] ", "## Actions\n", "TODO: ",     "I need to ",
                                           ". @",    "al will",      " go far é ", "09:30 ",
                                           "1:1 ",   "2027-01-04",   "---\n",      "```\n",
                                           "> ",     "| a |",        "[[b]]",      "time: "};
  std::mt19937 random(7);
  const auto any_note = [&] {
    std::string text;
    for (auto count = random() % 30; count > 0; --count) text += pieces[random() % pieces.size()];
    return std::make_shared<const Note>("2027-01-04.md", "",
                                        read_document("2027-01-04.md", text, {}));
  };
  for (int round = 0; round < 2'000; ++round) {
    const auto note = any_note();
    const Document& document = note->document;
    std::vector<Range> ranges = {opening_of(document)};
    for (const auto& one : happenings_in("", note, std::chrono::year(2027) / 1 / 4, {})) {
      ranges.push_back(one.span.range);
    }
    for (const ActionItem& item : action_items(document)) ranges.push_back(item.range);
    for (const auto& line : summarise_edit("", any_note()->document, document, note, 99).lines) {
      if (line.span) ranges.push_back(line.span->range);
    }
    for (const Range range : ranges) {
      ASSERT_TRUE(range.start <= range.end && range.end <= document.text.size()) << document.text;
    }
    ASSERT_EQ(summarise_edit("", document, document, note, 99).counts, "");
  }
}

}  // namespace
}  // namespace ibid
