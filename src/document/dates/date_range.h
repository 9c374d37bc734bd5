#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "document/dates/dates.h"

namespace ibid {

// Days of the user's calendar, both ends included.
struct DateRange {
  static constexpr Date kEarliest = std::chrono::year(1000) / 1 / 1;
  static constexpr Date kLatest = std::chrono::year(9999) / 12 / 31;

  Date first = kEarliest;
  Date last = kLatest;

  bool contains(Date day) const { return first <= day && day <= last; }
  int days() const {
    return static_cast<int>((std::chrono::sys_days(last) - std::chrono::sys_days(first)).count()) +
           1;
  }
  bool operator==(const DateRange&) const = default;
};

struct WrittenRange {
  enum class Form : std::uint8_t {
    relative,  // "last week", "since yesterday"
    day,       // "on 2026-03-04", "4 March"
    month,     // "in March", "March 2026"
    year,      // "in 2025", "2025"
    stretch,   // "Q3", "since 2025", "between March and May", "on Friday"
  };

  DateRange range;
  Form form = Form::relative;
  std::size_t start = 0;  // Bytes of the text, with a word such as "in" or "since".
  std::size_t end = 0;
  bool bare = false;  // A lone year, month or quarter, which may well be something else.
  // Of a day or month with no year: the same on the other side of today.
  std::optional<DateRange> in_other_year;
};

// In the order of the text. The words are English; weeks start on Monday. A month or a day with no
// year is the latest that has begun, or the next if the text looks ahead ("due", "will").
std::vector<WrittenRange> find_date_ranges(std::string_view text, Date today);

// "4 Mar 2026", "21 – 27 Sep 2026", "March 2026", "2025", "since 1 Sep 2026".
std::string range_text(DateRange range);

// When the day begins in the user's time zone, in seconds since 1970.
std::int64_t start_of_day(Date day);

}  // namespace ibid
