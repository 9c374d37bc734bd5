#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace ibid {

using Date = std::chrono::year_month_day;

struct WrittenDate {
  Date date;
  std::size_t start = 0;
  std::size_t end = 0;
};

// A whole date whose first digit is at `digit`: 2026-03-03, 3 March 2026, March 3rd, 2026,
// 2026年3月3日, or 25/12/2026. One that can be read in two ways, like 01/02/2026, is not a date.
std::optional<WrittenDate> date_at(std::string_view text, std::size_t digit);

// The first such date whose first digit is at or after `from`.
std::optional<WrittenDate> find_date(std::string_view text, std::size_t from = 0);

// Reads all of `text` by a format in Moment.js tokens, such as "YYYY/MMMM/[Day] Do".
std::optional<Date> parse_date(std::string_view text, std::string_view format);

// From 1; 0 for a word that is no month.
int month_named(std::string_view word);
// In English and lower case.
std::string_view month_name(int month);

// "2026-03-03".
std::string date_text(Date date);

}  // namespace ibid
