#include "document/dates/when.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>
#include <random>

#include "base/error.h"
#include "document/dates/moment.h"
#include "document/dates/repeat.h"

namespace ibid {
namespace {

using namespace std::chrono;

// As rules, so that no database of zones is needed.
constexpr const char* kBerlin = "CET-1CEST,M3.5.0,M10.5.0/3";
constexpr const char* kNewYork = "EST5EDT,M3.2.0,M11.1.0";
constexpr const char* kSantiago = "<-04>4<-03>,M9.1.6/24,M4.1.6/24";
constexpr const char* kKiribati = "<+14>-14";

class WhenTest : public testing::Test {
 protected:
  WhenTest() { use_zone(kBerlin); }
  ~WhenTest() override {
    unsetenv("TZ");
    tzset();
  }

  static void use_zone(const char* zone) {
    setenv("TZ", zone, 1);
    tzset();
  }

  static std::string read(std::string_view words, sys_seconds now,
                          Leaning leaning = Leaning::ahead) {
    try {
      return when_text(read_when(words, now, leaning));
    } catch (const Error& error) {
      return error.what();
    }
  }

  static sys_seconds wednesday() { return moment_of(2027y / 1 / 6, 14h + 20min); }
};

TEST_F(WhenTest, ReadsEverydayWords) {
  const std::pair<const char*, const char*> cases[] = {
      {"tomorrow at 6pm", "Thu 7 Jan 2027, 18:00"},
      {"6:30 p.m. tomorrow", "Thu 7 Jan 2027, 18:30"},
      {"friday 9am", "Fri 8 Jan 2027, 09:00"},
      {"friday 9", "Fri 8 Jan 2027, 09:00"},
      {"Fri, 18:45", "Fri 8 Jan 2027, 18:45"},
      {"wednesday", "Wed 13 Jan 2027"},
      {"wednesday 5pm", "Wed 6 Jan 2027, 17:00"},
      {"this wednesday", "Wed 6 Jan 2027"},
      {"next friday", "Fri 8 Jan 2027"},
      {"friday next week", "Fri 15 Jan 2027"},
      {"next week", "Mon 11 Jan 2027"},
      {"next week on tuesday at noon", "Tue 12 Jan 2027, 12:00"},
      {"this weekend", "Sat 9 Jan 2027"},
      {"by the end of the month", "Sun 31 Jan 2027"},
      {"next month", "Mon 1 Feb 2027"},
      {"in 2 hours", "Wed 6 Jan 2027, 16:20"},
      {"in an hour and a half", "Wed 6 Jan 2027, 15:50"},
      {"in half an hour", "Wed 6 Jan 2027, 14:50"},
      {"in 10h", "Thu 7 Jan 2027, 00:20"},
      {"in three days at 8", "Sat 9 Jan 2027, 08:00"},
      {"the day after tomorrow", "Fri 8 Jan 2027"},
      {"at 9", "Wed 6 Jan 2027, 21:00"},
      {"at 9am", "Thu 7 Jan 2027, 09:00"},
      {"tomorrow at 5", "Thu 7 Jan 2027, 17:00"},
      {"tomorrow at 05:00", "Thu 7 Jan 2027, 05:00"},
      {"tomorrow at 6 in the morning", "Thu 7 Jan 2027, 06:00"},
      {"tonight", "Wed 6 Jan 2027, 20:00"},
      {"tonight at 1", "Thu 7 Jan 2027, 01:00"},
      {"midnight", "Thu 7 Jan 2027, 00:00"},
      {"friday at midnight", "Sat 9 Jan 2027, 00:00"},
      {"tomorrow 12am", "Thu 7 Jan 2027, 00:00"},
      {"tomorrow 12pm", "Thu 7 Jan 2027, 12:00"},
      {"4 March", "Thu 4 Mar 2027"},
      {"Jan 2nd", "Sun 2 Jan 2028"},
      {"29 Feb", "Tue 29 Feb 2028"},
      {"the 5th", "Fri 5 Feb 2027"},
      {"25/12", "Sat 25 Dec 2027"},
      {"12/25/27", "Sat 25 Dec 2027"},
      {"2027-03-04T08:15:00", "Thu 4 Mar 2027, 08:15"},
      {"2027年3月4日", "Thu 4 Mar 2027"},
      {"every monday and thursday at 7am", "Thu 7 Jan 2027, 07:00, every week on Monday, Thursday"},
      {"every 2 weeks from friday", "Fri 8 Jan 2027, every 2 weeks"},
      {"a week from friday at half past six", "Fri 15 Jan 2027, 18:30"},
      {"on the 1st of every month", "Mon 1 Feb 2027, every month on the 1st"},
      {"daily at 8am", "Thu 7 Jan 2027, 08:00, every day"},
      {"31 Feb", "there is no 31 February"},
      {"2027-02-29", "there is no 29 February 2027"},
      {"2027-13-01", "there is no month 13"},
      {"3/4", "that could be 3 April or 4 March; name the month"},
      {"tomorrow at 25:00", "there is no such time of day"},
      {"13am", "there is no such time of day"},
      {"Monday 8 January", "8 January 2027 is a Friday"},
      {"in 2 hours at 5pm", "that names two times"},
      {"28 March 2:30am", "the clocks skip 02:30 on Sun 28 Mar 2027"}};
  for (const auto& [words, expected] : cases)
    EXPECT_EQ(read(words, wednesday()), expected) << words;
  for (const char* words : {"", "blursday", "tomorrow friday", "soon", "friday 6pm UTC",
                            "2027-03-04T08:15:00Z", "2027-03-04T08:15:00+09:00", "at"}) {
    EXPECT_TRUE(read(words, wednesday()).contains("is not a date")) << words;
  }
  EXPECT_EQ(read("monday", wednesday(), Leaning::nearest), "Mon 4 Jan 2027");
  EXPECT_EQ(read("30 Dec", wednesday(), Leaning::nearest), "Wed 30 Dec 2026");
}

TEST_F(WhenTest, FollowsTheUsersClock) {
  const sys_seconds night = sys_days(2027y / 3 / 27) + 23h + 30min;
  EXPECT_EQ(read("tomorrow", night), "Mon 29 Mar 2027");
  EXPECT_EQ(read("in 2 hours", night), "Sun 28 Mar 2027, 03:30");
  EXPECT_EQ(moment_of(2027y / 10 / 31, 2h + 30min), sys_days(2027y / 10 / 31) + 30min);
  use_zone(kNewYork);
  EXPECT_EQ(read("tomorrow", night), "Sun 28 Mar 2027");
  EXPECT_EQ(read("in 2 hours", sys_days(2027y / 11 / 7) + 4h + 30min), "Sun 7 Nov 2027, 01:30");
  use_zone(kKiribati);
  EXPECT_EQ(read("today", sys_days(2026y / 12 / 31) + 10h), "Fri 1 Jan 2027");
  use_zone(kSantiago);
  EXPECT_EQ(read("4 Sep at midnight", night), "the clocks skip 00:00 on Sun 5 Sep 2027");
}

TEST_F(WhenTest, AMomentSurvivesEveryWayOfSayingIt) {
  std::mt19937 random(5);
  for (int round = 0; round < 1500; ++round) {
    use_zone(std::array{kBerlin, kNewYork, kSantiago, kKiribati}.at(round % 4));
    const sys_seconds now = sys_days(2027y / 1 / 1) + minutes(random() % (366 * 24 * 60));
    const minutes ahead(1 + (random() % 9000));
    const When when = read_when(formatted("in {} minutes", ahead.count()), now);
    // An hour that the clock shows twice is taken the first time.
    const auto early = now + ahead - moment_of(when.day, when.time.value());
    ASSERT_TRUE(early == 0h || early == 1h);
    for (const char* format :
         {"YYYY-MM-DD HH:mm", "dddd Do MMMM [at] h:mma", "h:mm A [on] MMM D, YYYY"}) {
      const std::string words = format_moment(local_days(when.day) + when.time.value(), format);
      const DatedWords parted = split_when("pay the rent " + words);
      ASSERT_EQ(parted.words, "pay the rent") << words;
      ASSERT_EQ(read(parted.when, now), when_text(when)) << words;
    }
  }
}

TEST_F(WhenTest, AnyWordsAreReadOrRefused) {
  const std::array pieces = {"at",   "in",   "the",     "of",   "next", "every", "0",    "12",
                             "31",   "99",   "2027",    "9999", "feb",  "fri",   "week", "years",
                             "pm",   "2nd",  "tonight", "a",    "end",  "é",     "1t",   "5h",
                             "half", "hour", "from",    "p",    "m",    "00"};
  std::mt19937 random(9);
  for (int round = 0; round < 20'000; ++round) {
    std::string words;
    for (auto count = random() % 7; count > 0; --count) {
      words += pieces.at(random() % pieces.size());
      words += std::string_view("    :-/.,").at(random() % 9);
    }
    ASSERT_NO_THROW(read(words, wednesday())) << words;
    ASSERT_NO_THROW(read(split_when(words).when, wednesday())) << words;
  }
}

TEST(SplitWhen, TakesOnlyWhatTellsWhen) {
  const std::array<const char*, 3> cases[] = {
      {"call Adam tomorrow at 6pm", "call Adam", "tomorrow at 6pm"},
      {"tomorrow, call Adam at 6", "call Adam", "tomorrow at 6"},
      {"call Adam on friday about the lease", "call Adam about the lease", "on friday"},
      {"move the Friday meeting on Monday", "move the Friday meeting", "on Monday"},
      {"pay rent on 31 Feb", "pay rent", "on 31 Feb"},
      {"pay rent on 3/4", "pay rent", "on 3/4"},
      {"pay rent 3/4", "pay rent", "3/4"},
      {"pay rent on the 1st", "pay rent", "on the 1st"},
      {"check the oven in 20 minutes", "check the oven", "in 20 minutes"},
      {"book a table for tomorrow", "book a table", "tomorrow"},
      {"call Adam at 6pm EST", "call Adam", "at 6pm EST"},
      {"call Jan 5pm", "call Jan", "5pm"},
      {"water the plants every monday", "water the plants", "every monday"}};
  for (const auto& [sentence, words, when] : cases) {
    EXPECT_EQ(split_when(sentence).words, words);
    EXPECT_EQ(split_when(sentence).when, when);
  }
  for (const char* sentence :
       {"buy 3/4 inch pipe", "read Monday's notes", "look at 3 flats", "sit in the sun",
        "read John 3:16", "ask May about the 2nd floor", "tidy [[2027-01-05]]",
        "buy the morning paper", "open #friday", "watch \"see you tomorrow\" again",
        "read notes/2027-01-05.md", "buy 2 eggs", "write the weekly report", "plan the weekend",
        "write up the notes from Monday", "review the 10am call"}) {
    EXPECT_EQ(split_when(sentence).when, "") << sentence;
    EXPECT_EQ(split_when(sentence).words, sentence);
  }
}

TEST(Repeat, FollowsTheRule) {
  const std::pair<const char*, const char*> cases[] = {
      {"every day", "2027-02-01"},
      {"every 3 months", "2027-04-30"},
      {"every month", "2027-02-28"},
      {"every week when done", "2027-02-17"},
      {"every weekday", "2027-02-01"},
      {"every Sunday", "2027-02-07"},
      {"every 2 weeks on Tuesday, Friday", "2027-02-09"},
      {"every month on the 15th", "2027-02-15"},
      {"every month on the 31st", "2027-03-31"},
      {"every month on the last", "2027-02-28"},
      {"every month on the 2nd last Friday", "2027-02-19"},
      {"every April and December on the 1st", "2027-04-01"},
      {"+1w", "2027-02-07"},
      {"++1w", "2027-02-14"},
      {".+1w", "2027-02-17"},
      {"every blue moon", ""},
      {"+0d", ""},
      {"+", ""},
      {"every February on the 30th", ""}};
  for (const auto& [rule, next] : cases) {
    EXPECT_EQ(next_repeat(rule, 2027y / 1 / 31, 2027y / 2 / 10).transform(date_text).value_or(""),
              next)
        << rule;
  }
}

}  // namespace
}  // namespace ibid
