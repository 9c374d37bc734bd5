#include "document/dates/when.h"

#include <algorithm>
#include <ctime>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/dates/repeat.h"
#include "document/dates/when_words.h"

namespace ibid {
namespace {

using namespace std::chrono;
using Kind = DayWords::Kind;

constexpr std::size_t kLongestWhen = 200;

local_seconds on_the_clock(sys_seconds moment) {
  const std::time_t time = moment.time_since_epoch().count();
  std::tm local{};
  localtime_r(&time, &local);
  return local_seconds(seconds(time + local.tm_gmtoff));
}

Date days_after(Date day, int count) { return sys_days(day) + days(count); }

std::string day_and_month(int day, int month) {
  return formatted("{} {}", day, format_moment(local_days(year(2001) / month / 1), "MMMM"));
}

// Holds the words against one moment.
class Calendar {
 public:
  Calendar(const WhenWords& words, sys_seconds now, Leaning leaning)
      : words_(words),
        now_(now),
        today_(floor<days>(on_the_clock(now))),
        clock_(floor<minutes>(on_the_clock(now) - local_days(today_))),
        ahead_(leaning == Leaning::ahead) {}

  When when() const {
    if (words_.day && words_.day->kind == Kind::minutes_on) {
      if (words_.time || words_.usual_hour) fail(Fault::usage, "that names two times");
      const local_seconds then = on_the_clock(now_ + minutes(words_.day->count));
      const local_days day = floor<days>(then);
      return {Date(day), floor<minutes>(then - day), words_.repeat};
    }
    std::optional<minutes> time = time_of_day();
    const bool has_passed = time && *time <= clock_;
    Date day = words_.day ? day_of(*words_.day, time && !has_passed)
                          : first_day(days_after(today_, has_passed && ahead_ ? 1 : 0));
    day = days_after(day, words_.days_later);
    if (time && *time >= days(1)) {
      day = days_after(day, 1);
      *time -= days(1);
    }
    if (day.year() < year(1900) || day.year() > year(9999))
      fail(Fault::usage, "that is too far off");
    if (time && on_the_clock(moment_of(day, *time)) != local_days(day) + *time) {
      fail(Fault::usage, "the clocks skip {} on {}", time_text(*time), when_text({day}));
    }
    return {day, time, words_.repeat};
  }

 private:
  // 24 hours or more for the night that follows the day.
  std::optional<minutes> time_of_day() const {
    const std::optional<int> usual = words_.usual_hour;
    if (!words_.time) return usual.transform([](int hour) { return minutes(hours(hour)); });
    const auto [hour, minute, half_unsaid, ends_day] = *words_.time;
    if (hour > 23 || minute > 59) fail(Fault::usage, "there is no such time of day");
    if (ends_day) return hours(24);
    const minutes early = hours(half_unsaid ? hour % 12 : hour) + minutes(minute);
    if (usual >= 20 && early < hours(5)) return early + hours(24);
    if (!half_unsaid) return early;
    if (usual) return *usual >= 12 ? early + hours(12) : early;
    // Nobody means five in the morning by "at 5", nor a morning that is over by "at 9".
    const bool is_today = !words_.has_day() || (words_.day && words_.day->kind == Kind::days_on &&
                                                words_.day->count == 0);
    const bool is_late =
        early < hours(7) || (is_today && early <= clock_ && early + hours(12) > clock_);
    return is_late ? early + hours(12) : early;
  }

  // Of a task that repeats on certain days.
  Date first_day(Date earliest) const {
    const bool picks_days = words_.repeat.contains(" on ") || words_.repeat.ends_with("weekday");
    if (!picks_days) return earliest;
    return next_repeat(words_.repeat, days_after(earliest, -1), today_).value_or(earliest);
  }

  Date day_of(const DayWords& words, bool is_later_today) const {
    const Date month = today_.year() / today_.month() / 1;
    switch (words.kind) {
      case Kind::months_on:
        return months_after(today_, words.count);
      case Kind::week: {
        const sys_days monday = sys_days(today_) - (weekday(today_) - Monday) + weeks(words.count);
        const Date day = monday + (words.weekday.value_or(Monday) - Monday);
        return words.count == 0 && ahead_ ? std::max(day, today_) : day;
      }
      case Kind::month_start:
        return months_after(month, words.count);
      case Kind::month_end:
        return days_after(months_after(month, words.count + 1), -1);
      case Kind::year_start:
        return (today_.year() + years(words.count)) / 1 / 1;
      case Kind::weekday: {
        const auto gap =
            static_cast<int>((words.weekday.value_or(Monday) - weekday(today_)).count());
        if (words.count < 0) return days_after(today_, gap - 7);
        if (words.count == 0 && !ahead_) return days_after(today_, gap > 3 ? gap - 7 : gap);
        const bool may_be_today = words.count == 0 && (is_later_today || words.day == 1);
        return days_after(today_, gap == 0 && !may_be_today ? 7 : gap);
      }
      case Kind::either_order:
        fail(Fault::usage, "that could be {} or {}; name the month",
             day_and_month(words.day, words.month), day_and_month(words.month, words.day));
      case Kind::of_month: {
        const Date day = day_of_month(words);
        if (words.weekday && weekday(day) != words.weekday) {
          fail(Fault::usage, "{} is a {}", format_moment(local_days(day), "D MMMM YYYY"),
               format_moment(local_days(day), "dddd"));
        }
        return day;
      }
      default:
        return days_after(today_, words.count);
    }
  }

  Date day_of_month(const DayWords& words) const {
    constexpr int kLeapYears = 8;
    if (words.month > 12 || (words.year > 0 && words.month < 1)) {
      fail(Fault::usage, "there is no month {}", words.month);
    }
    std::vector<Date> fitting;
    for (int step = -kLeapYears; step <= kLeapYears; ++step) {
      const year_month month =
          words.month == 0
              ? (today_.year() / today_.month()) + months(step)
              : (words.year > 0 ? year(words.year) : today_.year() + years(step)) / words.month;
      const Date day = month / words.day;
      if (day.ok() && (day >= today_ || !ahead_ || words.year > 0)) fitting.push_back(day);
    }
    if (fitting.empty()) {
      fail(Fault::usage, "there is no {}{}",
           words.month == 0 ? formatted("day {} in a month", words.day)
                            : day_and_month(words.day, words.month),
           words.year > 0 ? formatted(" {}", words.year) : "");
    }
    return std::ranges::min(fitting, {},
                            [&](Date day) { return abs(sys_days(day) - sys_days(today_)); });
  }

  const WhenWords& words_;
  sys_seconds now_;
  Date today_;
  minutes clock_;
  bool ahead_;
};

struct Run {
  int first;
  WhenWords words;
};

// Not "the Friday meeting", "Monday's notes", "about tomorrow", "at 6 Main Street" or "[[Friday]]".
bool tells_when(const Tokens& in, const Run& run) {
  const int end = run.words.end;
  const std::string_view before = in.gap(run.first);
  const std::string_view after = in.gap(end);
  const auto touches = [](std::string_view gap, std::string_view allowed) {
    return !gap.empty() && !is_space(gap.front()) && !allowed.contains(gap.front());
  };
  if (!before.empty() && !is_space(before.back()) && before.back() != ',') return false;
  if (touches(after, ",.;:!?") || (end < in.size() && !after.contains(' '))) return false;
  const std::string_view earlier = in.text().substr(0, in.start(run.first));
  if (earlier.rfind("[[") + 1 > earlier.rfind("]]") + 1) return false;
  if (std::ranges::count(earlier, '"') % 2 == 1 || std::ranges::count(earlier, '`') % 2 == 1) {
    return false;
  }
  if (in.is(run.first - 1, "a an my our your his her their about of since to until last"))
    return false;
  if (in.is(run.first, "the from starting")) {
    return in.is(run.first + 1, "day") || (run.first == 0 && !run.words.doubtful);
  }
  const bool closes = end == in.size() || !trim(after).empty() || in.is(end, "to about and with");
  if (in.is(run.first - 1, "for") && end < in.size()) return false;
  if (!run.words.doubtful) return closes || !in.is(run.first + 1, "the") || in.is(run.first, "on");
  const bool is_in_digits = in.gap(end - 1) == "/" && end == in.size();
  return is_in_digits || (closes && in.is(run.first, "on at by due in before"));
}

}  // namespace

When read_when(std::string_view words, sys_seconds now, Leaning leaning) {
  const Tokens in(clip(words, kLongestWhen));
  const auto read = words.size() > kLongestWhen ? std::nullopt : when_words_at(in, 0);
  if (!read || read->end < in.size()) {
    fail(Fault::usage, "“{}” is not a date that ibid can read; try “friday 9am” or “4 March”",
         trim(in.text()));
  }
  return Calendar(*read, now, leaning).when();
}

DatedWords split_when(std::string_view sentence) {
  const Tokens in(sentence);
  std::vector<Run> runs;
  for (int at = 0; at < in.size();) {
    auto words = when_words_at(in, at);
    // Another zone is kept with the time, so that it is refused and not taken for the user's own.
    if (words && words->time &&
        in.is(words->end, "utc gmt cet cest bst est edt cst cdt mst pst pdt ist jst et pt"))
      ++words->end;
    if (words && tells_when(in, {at, *words})) runs.push_back({at, *words});

    at = words ? words->end : at + 1;
  }
  // The last day that is named, and the last time if that day has none.
  std::optional<Run> day;
  std::optional<Run> time;
  for (const Run& run : runs) (run.words.has_day() ? day : time) = run;
  if (day && (day->words.time || (day->words.day && day->words.day->kind == Kind::minutes_on))) {
    time.reset();
  }
  DatedWords parted;
  std::size_t kept = 0;
  for (const Run& run : runs) {
    if ((!day || run.first != day->first) && (!time || run.first != time->first)) continue;
    std::string_view before = trim(sentence.substr(kept, in.start(run.first) - kept));
    if (before.ends_with(',')) before.remove_suffix(1);
    if (in.is(run.first - 1, "for") && before.ends_with("for")) before.remove_suffix(3);
    parted.words += before;
    parted.when += formatted("{} ", in.typed(run.first, run.words.end));
    kept = in.end(run.words.end - 1);
    if (in.is(run.words.end - 1, "m") && sentence.substr(kept).starts_with('.')) ++kept;
    if (!trim(sentence.substr(kept, 1)).empty() && (before.empty() || sentence[kept] == ','))
      ++kept;
  }
  parted.words += sentence.substr(kept);
  return {collapse_spaces(parted.words), collapse_spaces(parted.when)};
}

std::string time_text(minutes time) {
  return formatted("{:02}:{:02}", time.count() / 60, time.count() % 60);
}

std::string when_text(const When& when) {
  std::string text = format_moment(local_days(when.day), "ddd D MMM YYYY");
  if (when.time) text += ", " + time_text(*when.time);
  return when.repeat.empty() ? text : formatted("{}, {}", text, when.repeat);
}

sys_seconds moment_of(Date day, minutes time) {
  const local_seconds wanted = local_days(day) + time;
  const sys_seconds as_utc(wanted.time_since_epoch());
  // By the offsets from UTC of the day before and the day after.
  const auto by_offset_at = [&](sys_seconds other) {
    return as_utc - (on_the_clock(other).time_since_epoch() - other.time_since_epoch());
  };
  const sys_seconds earlier = by_offset_at(as_utc - days(1));
  const sys_seconds later = by_offset_at(as_utc + days(1));
  return on_the_clock(earlier) != wanted && on_the_clock(later) == wanted ? later : earlier;
}

}  // namespace ibid
