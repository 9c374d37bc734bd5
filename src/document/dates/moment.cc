#include "document/dates/moment.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <optional>

#include "base/format.h"

namespace ibid {
namespace {

using namespace std::chrono;

constexpr std::array<std::string_view, 12> kMonths = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<std::string_view, 7> kWeekdays = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                       "Thursday", "Friday", "Saturday"};

int day_of_year(local_days day) {
  return static_cast<int>((day - local_days(year_month_day(day).year() / January / 0)).count());
}

std::string_view ordinal_suffix(int number) {
  constexpr std::array<std::string_view, 4> kSuffixes = {"th", "st", "nd", "rd"};
  return number % 10 > 3 || number / 10 % 10 == 1 ? "th" : kSuffixes.at(number % 10);
}

std::optional<int> number_for(char token, std::size_t length, local_seconds time) {
  const local_days day = floor<days>(time);
  const year_month_day date(day);
  const hh_mm_ss clock(time - day);
  const int weekday_number = static_cast<int>(weekday(day).c_encoding());
  const int iso_weekday = static_cast<int>(weekday(day).iso_encoding());
  // A week belongs to the year of its Thursday (ISO) or of its Saturday (Moment's English).
  const local_days anchor =
      day + days(token == 'W' || token == 'G' ? 4 - iso_weekday : 6 - weekday_number);
  const auto year_of = [&](local_days in) {
    return int{year_month_day(in).year()} % (length == 2 ? 100 : 10'000);
  };
  switch (token) {
    case 'Y':
      return year_of(day);
    case 'G':
    case 'g':
      return year_of(anchor);
    case 'Q':
      return (unsigned{date.month()} + 2) / 3;
    case 'M':
      return unsigned{date.month()};
    case 'W':
    case 'w':
      return (day_of_year(anchor) + 6) / 7;
    case 'D':
      return length > 2 ? day_of_year(day) : static_cast<int>(unsigned{date.day()});
    case 'd':
    case 'e':
      return weekday_number;
    case 'E':
      return iso_weekday;
    case 'H':
      return clock.hours().count();
    case 'h':
      return make12(clock.hours()).count();
    case 'm':
      return clock.minutes().count();
    case 's':
      return clock.seconds().count();
    default:
      return std::nullopt;
  }
}

}  // namespace

std::string format_moment(local_seconds time, std::string_view format) {
  std::string text;
  while (!format.empty()) {
    const char token = format.front();
    std::size_t length = std::min(format.find_first_not_of(token), format.size());
    const std::optional<int> number = number_for(token, length, time);
    if (token == '[' && format.contains(']')) {
      length = format.find(']') + 1;
      text += format.substr(1, length - 2);
    } else if (token == 'M' && length > 2) {
      text += kMonths.at(*number - 1).substr(0, length == 3 ? 3 : std::string_view::npos);
    } else if (token == 'd' && length > 1) {
      text += kWeekdays.at(*number).substr(0, length <= 3 ? length : std::string_view::npos);
    } else if (token == 'A' || token == 'a') {
      text += is_am(floor<hours>(time - floor<days>(time))) ? token : token == 'A' ? 'P' : 'p';
      text += token == 'A' ? 'M' : 'm';
      length = 1;
    } else if (!number) {
      text += format.substr(0, length);
    } else if (format.substr(length).starts_with('o')) {
      text += formatted("{}{}", *number, ordinal_suffix(*number));
      ++length;
    } else {
      // DDD is the day of the year, and DDDD the same in three digits.
      text +=
          formatted("{:0{}}", *number, token == 'D' && length > 2 ? (length == 3 ? 1 : 3) : length);
    }
    format.remove_prefix(length);
  }
  return text;
}

local_seconds local_now() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return local_seconds(seconds(now + local.tm_gmtoff));
}

}  // namespace ibid
