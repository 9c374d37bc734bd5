#pragma once

#include <optional>
#include <string>

#include "document/dates/dates.h"
#include "document/dates/tokens.h"

// What the words for a day and a time say, before they are held against a calendar.
namespace ibid {

struct DayWords {
  enum class Kind {
    days_on,       // `count` days from today
    months_on,     // the same day, `count` months on
    minutes_on,    // `count` minutes from now
    week,          // `weekday` of the week that is `count` weeks on
    month_start,   // of the month that is `count` months on
    month_end,     // the same
    year_start,    // of the year that is `count` years on
    weekday,       // `count` is -1 for "last" and 1 for "next"; `day` is 1 for "this"
    of_month,      // `day`, with or without `month` and `year`
    either_order,  // 3/4, as `day` and `month`
  };

  Kind kind = Kind::days_on;
  int count = 0;
  std::optional<std::chrono::weekday> weekday;
  int day = 0;
  int month = 0;
  int year = 0;
};

struct TimeWords {
  int hour = 0;
  int minute = 0;
  bool half_unsaid = false;  // "At 6".
  bool ends_day = false;     // Midnight.
};

struct WhenWords {
  std::optional<DayWords> day;
  std::optional<TimeWords> time;
  std::optional<int> usual_hour;  // Of "morning", "tonight" and the like.
  std::string repeat;
  int days_later = 0;  // "A week from Friday".
  int end = 0;         // The token after them.
  // They could as well be something else: "3/4", "sun", "at 6", "the 2nd".
  bool doubtful = false;

  bool has_day() const { return day || !repeat.empty(); }
};

// The longest run of such words from this token, with those like "on" and "at" that lead to them.
std::optional<WhenWords> when_words_at(const Tokens& in, int at);

// By its English name or the usual short one.
std::optional<std::chrono::weekday> weekday_named(std::string_view word);
// 15 for "15th" or "15"; else 0.
int ordinal_value(std::string_view word);

}  // namespace ibid
