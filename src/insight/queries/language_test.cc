#include "insight/queries/language.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"

namespace ibid {
namespace {

std::string some_of(std::mt19937& random, std::string_view pieces, std::string_view between) {
  const auto all = split(pieces, '|');
  std::string text;
  for (auto count = random() % 9; count > 0; --count)
    (text += all[random() % all.size()]) += between;
  return text;
}

TEST(QueryLanguage, AnyTextIsReadOrIsPointedAt) {
  std::mt19937 random(7);
  int read = 0;
  for (int round = 0; round < 5000; ++round) {
    const std::string text =
        "tasks where " +
        some_of(random,
                "due|due|=|<=|!|not|and|or|(|)|,|in|is|empty|today|+|3|days|\"|\"é\"|"
                "[[|]]|#|@a|\n|\\|sort|by|limit|sum|count|group|show",
                round % 4 == 0 ? "" : " ");
    try {
      parse_query(text);
      ++read;
    } catch (const QueryError& error) {
      ASSERT_LE(error.start, error.end) << text;
      ASSERT_LE(error.end, text.size()) << text;
    }
  }
  EXPECT_GT(read, 100);
  EXPECT_THROW(parse_query("notes where " + std::string(3000, '(')), QueryError);
}

TEST(QueryLanguage, AnyValueStaysOneWord) {
  std::mt19937 random(8);
  for (int round = 0; round < 2000; ++round) {
    const std::string value =
        some_of(random, "a| |or|not|empty|\"|'|\\|)|(|=|#|é|[[|\n|limit|-|in|today", "");
    const VaultQuery query =
        parse_query(formatted("notes where {0} == {0} limit 3", query_word(value)));
    ASSERT_EQ(query.where.field.text, value);
    ASSERT_EQ(query.where.value.text, value);
    ASSERT_EQ(query.limit, 3);
  }
}

TEST(QueryLanguage, DatesCountFromToday) {
  using namespace std::chrono;
  const Date friday = 2026y / January / 30;
  const auto days_of = [&](std::string_view text, bool ahead = false) {
    const auto range = days_named(text, friday, ahead);
    return range ? date_text(range->first) + ' ' + date_text(range->last) : "none";
  };
  EXPECT_EQ(days_of("this week"), "2026-01-26 2026-02-01");
  EXPECT_EQ(days_of("today + 1 month"), "2026-02-28 2026-02-28");
  EXPECT_EQ(days_of("2026-03-04 - 2 weeks"), "2026-02-18 2026-02-18");
  EXPECT_EQ(days_of("2026-02"), "2026-02-01 2026-02-28");
  EXPECT_EQ(days_of("March"), "2025-03-01 2025-03-31");
  EXPECT_EQ(days_of("March", true), "2026-03-01 2026-03-31");
  EXPECT_EQ(days_of("today or so"), "none");
  EXPECT_EQ(days_of("not today"), "none");
  EXPECT_EQ(days_of("2026-02-30"), "none");
}

}  // namespace
}  // namespace ibid
