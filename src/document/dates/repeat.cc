#include "document/dates/repeat.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "document/dates/when_words.h"

namespace ibid {
namespace {

using namespace std::chrono;

Date stepped(Date day, char unit, int count) {
  if (unit == 'd' || unit == 'w') return sys_days(day) + days(unit == 'w' ? 7 * count : count);
  return months_after(day, unit == 'y' ? 12 * count : count);
}

std::optional<Date> by_repeater(std::string_view rule, Date planned, Date today) {
  const std::size_t digits = std::min(rule.find_first_not_of(".+"), rule.size());
  const int count = ordinal_value(rule.substr(digits, rule.size() - digits - 1));
  if (count == 0 || !std::string_view("dwmy").contains(rule.back())) return std::nullopt;
  const Date from = rule.starts_with('.') ? today : planned;
  for (int steps = count;; steps += count) {
    const Date next = stepped(from, rule.back(), steps);
    if (next > today || !rule.starts_with("++")) return next;
  }
}

struct Rule {
  char unit = 0;
  int count = 1;
  bool from_done = false;
  std::vector<weekday> weekdays;
  std::vector<int> places;  // In the month, of the day or of the weekday. The last is -1.
  std::vector<int> months;

  bool fits(Date day) const {
    const auto allows = [](const auto& list, auto value) {
      return list.empty() || std::ranges::contains(list, value);
    };
    const int number = static_cast<int>(unsigned{day.day()});
    const int left = static_cast<int>(unsigned{(day.year() / day.month() / last).day()}) - number;
    const int each = weekdays.empty() ? 1 : 7;
    return allows(weekdays, weekday(day)) &&
           allows(months, static_cast<int>(unsigned{day.month()})) &&
           (allows(places, ((number - 1) / each) + 1) || allows(places, -1 - (left / each)));
  }

  int period_of(Date day) const {
    const auto number = static_cast<int>(sys_days(day).time_since_epoch().count());
    if (unit == 'd') return number;
    if (unit == 'w') return (number + 3) / 7;
    return unit == 'y' ? int{day.year()}
                       : (int{day.year()} * 12) + static_cast<int>(unsigned{day.month()});
  }
};

std::optional<Rule> read_rule(const Tokens& in) {
  if (!in.is(0, "every")) return std::nullopt;
  Rule rule;
  int at = 1;
  if (in.number(at) > 0 || in.is(at, "other")) rule.count = in.is(at++, "other") ? 2 : in.number(1);
  if (in.is(at, "day days week weeks month months year years")) rule.unit = in.word(at++).front();
  for (; at < in.size(); ++at) {
    const int place = ordinal_value(in.word(at));
    if (const auto day = weekday_named(in.word(at))) {
      rule.weekdays.push_back(*day);
    } else if (in.is(at, "weekday weekdays")) {
      rule.weekdays = {Monday, Tuesday, Wednesday, Thursday, Friday};
    } else if (const int month = month_named(in.word(at))) {
      rule.months.push_back(month);
    } else if (place > 0) {
      rule.places.push_back(in.is(at + 1, "last") ? -place : place);
      if (in.is(at + 1, "last")) ++at;
    } else if (in.is(at, "last")) {
      rule.places.push_back(-1);
    } else if (in.is(at, "done")) {
      rule.from_done = true;
    } else if (!in.is(at, "on the and when day")) {
      return std::nullopt;
    }
  }
  if (rule.unit == 0 && !rule.months.empty()) rule.unit = 'y';
  if (rule.unit == 0 && !rule.weekdays.empty()) rule.unit = 'w';
  return rule.unit == 0 ? std::nullopt : std::optional(rule);
}

}  // namespace

Date months_after(Date day, int months) {
  const Date same = day + std::chrono::months(months);
  return same.ok() ? same : Date(same.year() / same.month() / last);
}

std::optional<Date> next_repeat(std::string_view rule, Date planned, Date today) {
  constexpr int kFurthestDays = 366 * 12;
  if (rule.starts_with('+') || rule.starts_with(".+")) return by_repeater(rule, planned, today);
  auto read = read_rule(Tokens(rule));
  if (!read) return std::nullopt;
  const Date from = read->from_done ? today : planned;
  if (read->weekdays.empty() && read->places.empty()) {
    if (read->months.empty()) return stepped(from, read->unit, read->count);
    read->places = {static_cast<int>(unsigned{from.day()})};
  }
  for (int ahead = 1; ahead <= kFurthestDays; ++ahead) {
    const Date day = stepped(from, 'd', ahead);
    const int periods = read->period_of(day) - read->period_of(from);
    if (periods % read->count == 0 && read->fits(day)) return day;
  }
  return std::nullopt;
}

}  // namespace ibid
