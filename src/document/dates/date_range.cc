#include "document/dates/date_range.h"

#include <algorithm>
#include <ctime>

#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"

namespace ibid {
namespace {

using std::chrono::days;
using std::chrono::months;
using std::chrono::sys_days;
using Form = WrittenRange::Form;

enum class Unit { day, week, month, quarter, year };

// From 0; -1 if it is not among the words, which are parted by spaces.
int place_among(std::string_view word, std::string_view words) {
  const auto all = split(words, ' ');
  const auto found = std::ranges::find(all, word);
  return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

std::optional<Unit> unit_named(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  const int place = place_among(word, "day week month quarter year");
  return place < 0 ? std::nullopt : std::optional(static_cast<Unit>(place));
}

int months_in(Unit unit) { return unit == Unit::year ? 12 : unit == Unit::quarter ? 3 : 1; }

Date moved(Date day, Unit unit, int count) {
  if (unit <= Unit::week) return sys_days(day) + days(unit == Unit::week ? 7 * count : count);
  const Date same = day + months(count * months_in(unit));
  return same.ok() ? same : Date(same.year() / same.month() / std::chrono::last);
}

// The week, month or other unit of the calendar that holds the day.
DateRange around(Date day, Unit unit) {
  Date first = day;
  if (unit == Unit::week) {
    first = sys_days(day) - (std::chrono::weekday(day) - std::chrono::Monday);
  } else if (unit != Unit::day) {
    first = day.year() / day.month() / 1 - months((unsigned{day.month()} - 1) % months_in(unit));
  }
  return {first, moved(moved(first, unit, 1), Unit::day, -1)};
}

// A stretch of time that is named without "since", "until" or the like.
struct Period {
  DateRange range;
  Form form;
  int end;            // The token after it.
  bool bare = false;  // It needs a word such as "in" before it.
  bool yearless = false;
};

class RangeReader {
 public:
  RangeReader(std::string_view text, Date today)
      : in_(text),
        today_(today),
        looks_ahead_(in_.has_any("due will upcoming planned scheduled coming deadline deadlines") &&
                     !in_.has_any("was were")),
        tells_of_past_(in_.has_any("did was were happened wrote edited notes")) {
    for (std::size_t at = 0; const auto found = find_date(text, at); at = found->end) {
      whole_dates_.push_back(*found);
    }
  }

  std::vector<WrittenRange> all() const {
    std::vector<WrittenRange> ranges;
    for (int at = 0; at < in_.size();) {
      const std::optional<Period> period = period_at(at);
      if (!period) {
        ++at;
        continue;
      }
      const WrittenRange range = with_its_words(at, *period);
      at = in_.at_byte(range.end);
      if (range.range.first <= range.range.last) ranges.push_back(range);
    }
    return ranges;
  }

 private:
  WrittenRange with_its_words(int at, Period period) const {
    const int all_days = period.range.days();
    if (all_days >= 28) at = keep_to_part(at, period);
    const int before = in_.is(at - 1, "the") ? at - 2 : at - 1;
    const bool is_near =
        period.form == Form::relative || (period.form == Form::day && period.yearless);
    const Form stretch = is_near ? period.form : Form::stretch;
    const auto written = [&](DateRange range, Form form, int first, bool bare = false) {
      return WrittenRange{range, form, in_.start(first), in_.end(period.end - 1), bare};
    };
    const bool opened = in_.is(before, "between from");
    if (const std::optional<Period> other = second_end(period, in_.is(before, "between"))) {
      const bool bare = period.bare && !opened && !in_.is(before, "in during");
      const DateRange range = joined(period, *other);
      period.end = other->end;
      return written(range, stretch, opened ? before : at, bare);
    }
    const auto [first, last] = period.range;
    if (in_.is(before, "since")) return written({first, std::max(today_, last)}, stretch, before);
    // "Before the end of March" includes its last days.
    const bool is_part = period.range.days() < all_days;
    if (in_.is(before, "after")) {
      return written({.first = is_part ? first : moved(last, Unit::day, 1)}, stretch, before);
    }
    if (in_.is(before, "before")) {
      return written({.last = is_part ? last : moved(first, Unit::day, -1)}, stretch, before);
    }
    if (in_.is(before, "until till") || (looks_ahead_ && in_.is(before, "by"))) {
      return written({.last = last}, stretch, before);
    }
    // "Over 2000" is an amount.
    const bool placed = in_.is(before, "in on during from for of throughout") ||
                        (!period.bare && in_.is(before, "over within"));
    WrittenRange plain =
        written(period.range, period.form, placed ? before : at, period.bare && !placed);
    if (period.yearless && !period.range.contains(today_)) {
      const int years = first > today_ ? -1 : 1;
      plain.in_other_year = {moved(first, Unit::year, years), moved(last, Unit::year, years)};
    }
    return plain;
  }

  // "Early March", "the end of last year": a half, since people do not agree on less. Returns the
  // token where that starts.
  int keep_to_part(int at, Period& period) const {
    const bool is_week = in_.is(at - 1, "of") && in_.is(at - 2, "week");
    const int word = is_week ? at - 3 : in_.is(at - 1, "of") ? at - 2 : at - 1;
    const int all = period.range.days();
    const int kept = is_week ? 7 : (all + 1) / 2;
    int skipped = 0;
    if (in_.is(word, is_week ? "last final" : word == at - 1 ? "late" : "end")) {
      skipped = all - kept;
    } else if (!is_week && in_.is(word, "mid middle")) {
      skipped = (all - kept) / 2;
    } else if (!in_.is(word, is_week ? "first" : word == at - 1 ? "early" : "start beginning")) {
      return at;
    }
    const Date first = moved(period.range.first, Unit::day, skipped);
    period.range = {first, moved(first, Unit::day, kept - 1)};
    period.bare = false;
    return word;
  }

  std::optional<Period> second_end(const Period& first, bool between) const {
    const int at = first.end;
    if (in_.is(at, "to until till through") || (between && in_.is(at, "and"))) {
      return period_at(at + 1);
    }
    const std::string_view gap = trim(in_.gap(at));
    return gap == "-" || gap == "–" || gap == ".." ? period_at(at) : std::nullopt;
  }

  // An end with no year takes the one that puts it nearest to the other. If neither has one, it is
  // the latest such range that has begun, or the next that has not ended.
  DateRange joined(const Period& from, const Period& to) const {
    DateRange range{from.range.first, to.range.last};
    const int years = int{range.last.year()} - int{range.first.year()};
    if (from.yearless && (!to.yearless || looks_ahead_)) {
      range.first = moved(range.first, Unit::year, years);
      if (range.first > range.last) range.first = moved(range.first, Unit::year, -1);
    } else if (to.yearless) {
      range.last = moved(range.last, Unit::year, -years);
      if (range.first > range.last) range.last = moved(range.last, Unit::year, 1);
    }
    return range.first <= range.last ? range : DateRange{to.range.first, from.range.last};
  }

  std::optional<Period> one_day(int at) const {
    const auto whole =
        std::ranges::lower_bound(whole_dates_, in_.start(at), {}, &WrittenDate::start);
    if (whole == whole_dates_.end() || whole->start != in_.start(at)) return day_of_month(at);
    return Period{{whole->date, whole->date}, Form::day, in_.at_byte(whole->end - 1) + 1};
  }

  std::optional<Period> period_at(int at) const {
    return one_day(at)
        .or_else([&] { return from_today(at); })
        .or_else([&] { return counted(at); })
        .or_else([&] { return weekday(at); })
        .or_else([&] { return part_of_year(at); })
        .or_else([&] { return year(at); });
  }

  // -1 for "last", 0 for "this", 1 for "next".
  std::optional<int> step_at(int at) const {
    if (in_.is(at, "last previous past")) return -1;
    if (in_.is(at, "next coming")) return 1;
    return in_.is(at, "this current") ? std::optional(0) : std::nullopt;
  }

  Period relative(Unit unit, int count, int end) const {
    return {around(moved(today_, unit, count), unit), Form::relative, end};
  }

  // So many units that end today, or that start today.
  Period rolling(Unit unit, int count, int end) const {
    const Date other = moved(today_, unit, count);
    return {{std::min(other, today_), std::max(other, today_)}, Form::relative, end};
  }

  std::optional<Period> from_today(int at) const {
    if (const int day = place_among(in_.word(at), "yesterday today tomorrow"); day >= 0) {
      return relative(Unit::day, day - 1, at + 1);
    }
    if (in_.is(at, "day") && in_.is(at + 1, "before after")) {
      if (in_.is(at + 2, "yesterday")) return relative(Unit::day, -2, at + 3);
      if (in_.is(at + 2, "tomorrow")) return relative(Unit::day, 2, at + 3);
    }
    if (in_.is(at, "tonight")) return relative(Unit::day, 0, at + 1);
    const std::optional<int> step = step_at(at);
    // "The last week of the trip" is not last week.
    if (!step || in_.is(at + 2, "of") || in_.is(at - 1, "his her its their s")) return std::nullopt;
    if (in_.is(at + 1, "morning afternoon evening night") && !in_.is(at - 1, "the")) {
      return relative(Unit::day, *step, at + 2);
    }
    if (in_.is(at + 1, "weekend")) {
      Period week = relative(Unit::week, *step, at + 2);
      week.range.first = moved(week.range.last, Unit::day, -1);
      return week;
    }
    const std::optional<Unit> unit = unit_named(in_.word(at + 1));
    if (!unit || unit == Unit::day || in_.word(at + 1).ends_with('s')) return std::nullopt;
    const bool rolls = *step != 0 && (in_.is(at - 1, "the") || in_.is(at, "past"));
    return rolls ? rolling(*unit, *step, at + 2) : relative(*unit, *step, at + 2);
  }

  int count_at(int at) const {
    if (in_.is(at, "a")) return 1;
    if (in_.is(at, "few")) return 4;
    const int word = place_among(in_.word(at), "one two three four five six seven eight nine ten");
    return word >= 0 ? word + 1 : in_.word(at).size() > 3 ? -1 : in_.number(at);
  }

  // "The last 10 days", "two weeks ago".
  std::optional<Period> counted(int at) const {
    const std::optional<int> step = step_at(at);
    const int number = step ? at + 1 : at;
    const int count = count_at(number);
    const std::optional<Unit> unit = unit_named(in_.word(number + 1));
    if (count < 1 || !unit || step == 0 || in_.is(number + 2, "of")) return std::nullopt;
    if (step) return rolling(*unit, *step * count, number + 2);
    if (!in_.is(at + 2, "ago") || in_.is(at, "few")) return std::nullopt;
    return relative(*unit, -count, at + 3);
  }

  std::optional<Period> weekday(int at) const {
    const std::optional<int> step = step_at(at);
    const int name = step ? at + 1 : at;
    const int day =
        place_among(in_.word(name), "monday tuesday wednesday thursday friday saturday sunday");
    if (day < 0 || in_.is(name + 1, "of") || in_.is(at - 1, "the a every each"))
      return std::nullopt;
    if (auto dated = one_day(name + 1)) return dated;
    // "Can we deploy on Friday?" is about any Friday.
    if (in_.is(at - 1, "on") && in_.size() > 2 && !looks_ahead_ && !tells_of_past_)
      return std::nullopt;
    Date date = moved(around(today_, Unit::week).first, Unit::day, day);
    const bool ahead = step ? *step > 0 : looks_ahead_;
    if (step != 0 && ahead && (step ? date <= today_ : date < today_)) {
      date = moved(date, Unit::week, 1);
    } else if (step != 0 && !ahead && (step ? date >= today_ : date > today_)) {
      date = moved(date, Unit::week, -1);
    }
    return Period{{date, date}, step ? Form::relative : Form::stretch, name + 1, !step};
  }

  // "May" and "march" are also words, and the names in other languages are also people.
  int month_at(int at) const {
    const int month = month_named(in_.word(at));
    if (month == 0 || in_.is(at + 1, "i we")) return 0;
    if (year_at(at + 1) > 0) return month;
    if (in_.word(at) != month_name(month) && !in_.is(at, "feb apr aug sep sept oct nov dec") &&
        day_at(at - 1) < 0 && day_at(at + 1) < 0) {
      return 0;
    }
    if (month == 3 && (day_at(at - 1) > 0 || day_at(at + 1) > 0)) return month;
    if (in_.is_capital(at) && day_at(at + 1) > 0) return month;
    const bool a_word = in_.is(at, "may march") && !in_.is(at - 1, "in since during until");
    return a_word && (at == 0 ? in_.size() > 2 : !in_.is_capital(at)) ? 0 : month;
  }

  int year_at(int at) const {
    const int year = in_.number(at);
    return year >= 1900 && year <= 2100 ? year : -1;
  }

  int day_at(int at) const {
    std::string_view word = in_.word(at);
    for (const std::string_view ending : {"st", "nd", "rd", "th"}) {
      if (word.ends_with(ending)) word.remove_suffix(2);
    }
    if (word.empty() || word.size() > 2 || !std::ranges::all_of(word, is_digit)) return -1;
    return std::stoi(std::string(word));
  }

  // Moves a time of this year to the year that the text means.
  Period in_its_year(Date first, Unit unit, Form form, int end, std::optional<int> step) const {
    const DateRange now = around(first, unit);
    int years = 0;
    // In January, "what did I do this December" is not about the one to come.
    if (step && (*step != 0 || !tells_of_past_)) {
      years = *step < 0 && now.last >= today_ ? -1 : *step > 0 && now.first <= today_ ? 1 : 0;
    } else {
      years = looks_ahead_ ? (now.last < today_ ? 1 : 0) : (now.first > today_ ? -1 : 0);
    }
    return {around(moved(first, Unit::year, years), unit), form, end, !step && unit != Unit::day,
            !step};
  }

  std::optional<Period> day_of_month(int at) const {
    const bool day_first = day_at(at) > 0;
    const int second = day_first && in_.is(at + 1, "of") ? at + 2 : at + 1;
    const int day = day_at(day_first ? at : second);
    const int month = day < 1 ? 0 : month_at(day_first ? second : at);
    const Date date = today_.year() / month / std::max(day, 0);
    if (!date.ok()) return std::nullopt;
    return in_its_year(date, Unit::day, Form::day, second + 1, std::nullopt);
  }

  // A month or a quarter, with or without its year.
  std::optional<Period> part_of_year(int at) const {
    const std::optional<int> step = step_at(at);
    const int name = step ? at + 1 : at;
    int quarter = place_among(in_.word(name), "q1 q2 q3 q4");
    int end = name + 1;
    if (!step && in_.is(at + 1, "quarter")) {
      quarter = place_among(in_.word(at), "first second third fourth");
      ++end;
    }
    const int month = quarter >= 0 ? (3 * quarter) + 1 : month_at(name);
    if (month == 0) return std::nullopt;
    const Unit unit = quarter >= 0 ? Unit::quarter : Unit::month;
    const Form form = quarter >= 0 ? Form::stretch : Form::month;
    const int after = in_.is(end, "of") ? end + 1 : end;
    const Date first = today_.year() / month / 1;
    if (year_at(after) > 0) {
      return Period{around(std::chrono::year(year_at(after)) / month / 1, unit), form, after + 1};
    }
    if (const auto years = step_at(after); years && in_.is(after + 1, "year")) {
      return Period{around(moved(first, Unit::year, *years), unit), form, after + 2};
    }
    return in_its_year(first, unit, form, end, step);
  }

  // "2025", "2025-03", "2025 Q3".
  std::optional<Period> year(int at) const {
    const std::string_view gap = in_.gap(at);
    if (year_at(at) < 0 || (!gap.empty() && !is_space(gap.back()) && year_at(at - 1) < 0)) {
      return std::nullopt;
    }
    const std::chrono::year year(year_at(at));
    if (const int quarter = place_among(in_.word(at + 1), "q1 q2 q3 q4"); quarter >= 0) {
      return Period{around(year / ((3 * quarter) + 1) / 1, Unit::quarter), Form::stretch, at + 2};
    }
    const int next =
        in_.gap(at + 1).size() == 1 && in_.gap(at + 1) != " " ? in_.number(at + 1) : -1;
    if (next >= 1 && next <= 12 && in_.gap(at + 1) == "-" && in_.gap(at + 2) != "-") {
      return Period{around(year / next / 1, Unit::month), Form::month, at + 2};
    }
    if (next >= 0 && year_at(at + 1) < 0) return std::nullopt;
    return Period{around(year / 1 / 1, Unit::year), Form::year, at + 1, true};
  }

  Tokens in_;
  Date today_;
  bool looks_ahead_;
  bool tells_of_past_;
  std::vector<WrittenDate> whole_dates_;
};

std::string month_text(Date day) {
  std::string name(month_name(static_cast<int>(unsigned{day.month()})));
  name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return name;
}

std::string day_text(Date day) {
  return formatted("{} {:.3} {}", unsigned{day.day()}, month_text(day), int{day.year()});
}

}  // namespace

std::vector<WrittenRange> find_date_ranges(std::string_view text, Date today) {
  return RangeReader(text, today).all();
}

std::string range_text(DateRange range) {
  const auto [first, last] = range;
  const int year = int{first.year()};
  if (first == last) return day_text(first);
  if (first == DateRange::kEarliest) return "until " + day_text(last);
  if (last == DateRange::kLatest) return "since " + day_text(first);
  if (range == around(first, Unit::year)) return std::to_string(year);
  if (range == around(first, Unit::month)) return formatted("{} {}", month_text(first), year);
  std::string from = day_text(first);
  if (first.year() == last.year()) {
    from.erase(first.month() == last.month() ? from.find(' ') : from.rfind(' '));
  }
  return formatted("{} – {}", from, day_text(last));
}

std::int64_t start_of_day(Date day) {
  std::tm local{};
  local.tm_year = int{day.year()} - 1900;
  local.tm_mon = static_cast<int>(unsigned{day.month()}) - 1;
  local.tm_mday = static_cast<int>(unsigned{day.day()});
  local.tm_isdst = -1;
  return std::mktime(&local);
}

}  // namespace ibid
