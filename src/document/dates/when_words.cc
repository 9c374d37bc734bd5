#include "document/dates/when_words.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using Kind = DayWords::Kind;

constexpr std::string_view kTomorrow = "tomorrow tomorow tommorow tommorrow tmrw tmr";
constexpr std::string_view kLeadingWords = "on at by due around before this the in";
constexpr int kMostLeadingWords = 3;
constexpr std::size_t kLongestDate = 30;

// Each take_ function moves past what it reads, and changes nothing if it reads nothing.
class WhenReader {
 public:
  WhenReader(const Tokens& in, int at) : in_(in), at_(at) {}

  std::optional<WhenWords> read() {
    int parts = 0;
    while (take_led_part()) {
      ++parts;
      read_.end = at_;
      if (in_.gap(at_).find_first_not_of(" \t,@.") != std::string_view::npos) break;
    }
    if (parts > 1) read_.doubtful = false;
    return parts > 0 ? std::optional(read_) : std::nullopt;
  }

 private:
  bool take_led_part() {
    for (const int first = at_; at_ <= first + kMostLeadingWords; ++at_) {
      if (take_repeat() || take_day() || take_time() || take_part_of_day()) return true;
      if (!in_.is(at_, kLeadingWords) && !in_.is(at_, "starting from")) break;
    }
    return false;
  }

  bool set(DayWords day, int tokens) {
    // "Friday next week", "Friday 8 January", in either order.
    if (read_.day) {
      const bool first_names = read_.day->kind == Kind::weekday;
      const DayWords named = first_names ? *read_.day : day;
      const DayWords other = first_names ? day : *read_.day;
      if (named.kind != Kind::weekday ||
          (other.kind != Kind::week && other.kind < Kind::of_month)) {
        return false;
      }
      day = other;
      day.weekday = named.weekday;
    }
    read_.day = day;
    at_ += tokens;
    return true;
  }

  bool doubt(bool doubtful) {
    read_.doubtful = doubtful;
    return true;
  }

  bool take_day() {
    return take_from_today() || take_counted() || take_period() || take_weekday() ||
           take_digits() || take_named_month() || take_whole_date() || take_ordinal();
  }

  bool take_from_today() {
    if (in_.is(at_, "today")) return set({}, 1);
    if (in_.is(at_, kTomorrow)) return set({.count = 1}, 1);
    if (in_.is(at_, "yesterday")) return set({.count = -1}, 1);
    if (!in_.is(at_, "day")) return false;
    if (in_.is(at_ + 1, "after") && in_.is(at_ + 2, kTomorrow)) return set({.count = 2}, 3);
    return in_.is(at_ + 1, "before") && in_.is(at_ + 2, "yesterday") && set({.count = -2}, 3);
  }

  int count_at(int at) const {
    if (in_.is(at, "a an")) return 1;
    const auto words = split("one two three four five six seven eight nine ten eleven twelve", ' ');
    const auto found = std::ranges::find(words, in_.word(at));
    return found == words.end() ? in_.number(at) : static_cast<int>(found - words.begin()) + 1;
  }

  static std::optional<DayWords> so_many(int count, std::string_view unit) {
    if (unit.size() > 1 && unit.ends_with('s')) unit.remove_suffix(1);
    if (is_one_of(unit, "minute min m")) return DayWords{Kind::minutes_on, count};
    if (is_one_of(unit, "hour hr h")) return DayWords{Kind::minutes_on, count * 60};
    if (is_one_of(unit, "day d")) return DayWords{Kind::days_on, count};
    if (is_one_of(unit, "week w")) return DayWords{Kind::days_on, count * 7};
    if (unit == "fortnight") return DayWords{Kind::days_on, count * 14};
    if (unit == "month") return DayWords{Kind::months_on, count};
    return unit == "year" ? std::optional(DayWords{Kind::months_on, count * 12}) : std::nullopt;
  }

  // "2 hours" or "2h", which `at` moves past.
  std::optional<DayWords> length_at(int& at) const {
    const std::string_view word = in_.word(at);
    const std::size_t digits = word.find_first_not_of("0123456789");
    const bool joined = digits > 0 && digits <= 3;
    const int count = joined ? std::stoi(std::string(word)) : count_at(at);
    if (count < 1) return std::nullopt;
    const auto length = so_many(count, joined ? word.substr(digits) : in_.word(at + 1));
    if (length) at += joined ? 1 : 2;
    return length;
  }

  // "In 2 hours", "in an hour and 15 minutes", "3 days ago", "a week from today".
  bool take_counted() {
    const bool led = in_.is(at_, "in within");
    int at = led ? at_ + 1 : at_;
    if (led && in_.is(at, "half") && in_.is(at + 2, "hour")) return set({Kind::minutes_on, 30}, 4);
    auto length = length_at(at);
    if (!length) return false;
    if (length->kind == Kind::minutes_on) {
      int more_at = in_.is(at, "and") ? at + 1 : at;
      if (in_.is(more_at, "a") && in_.is(more_at + 1, "half")) {
        length->count += 30;
        at = more_at + 2;
      } else if (const auto more = length_at(more_at); more && more->kind == Kind::minutes_on) {
        length->count += more->count;
        at = more_at;
      }
    }
    if (in_.is(at, "from") && in_.is(at + 1, "now today")) return set(*length, at + 2 - at_);
    if (length->kind == Kind::days_on && in_.is(at, "from") && !read_.day &&
        (in_.is(at + 1, kTomorrow) || weekday_named(in_.word(at + 1)))) {
      read_.days_later = length->count;
      at_ = at + 1;
      return take_day();
    }
    if (led) return set(*length, (in_.is(at, "time") ? at + 1 : at) - at_);
    length->count = -length->count;
    return in_.is(at, "ago") && set(*length, at + 1 - at_);
  }

  std::optional<int> step_at(int at) const {
    if (in_.is(at, "last")) return -1;
    if (in_.is(at, "next coming")) return 1;
    return in_.is(at, "this") ? std::optional(0) : std::nullopt;
  }

  // "Next week", "end of the month", "this weekend".
  bool take_period() {
    if (in_.is(at_, "eod")) return set({}, 1);
    const bool ends = in_.is(at_, "end") && in_.is(at_ + 1, "of");
    int at = ends ? at_ + 2 : at_;
    if (ends && in_.is(at, "the")) ++at;
    const std::optional<int> step = step_at(at);
    if (step) ++at;
    const int count = step.value_or(0);
    const int tokens = at + 1 - at_;
    using namespace std::chrono;
    if (in_.is(at, "weekend")) return set({Kind::week, count, Saturday}, tokens) && doubt(!step);
    if (!ends && !step) return false;
    const bool to_end = ends || count == 0;
    if (in_.is(at, "week")) return set({Kind::week, count, to_end ? Friday : Monday}, tokens);
    if (in_.is(at, "month")) {
      return set({to_end ? Kind::month_end : Kind::month_start, count}, tokens);
    }
    if (ends && in_.is(at, "day")) return set({}, tokens);
    if (!in_.is(at, "year")) return false;
    if (!to_end) return set({Kind::year_start, count}, tokens);
    return count == 0 && set({.kind = Kind::of_month, .day = 31, .month = 12}, tokens);
  }

  bool take_weekday() {
    const std::optional<int> step = step_at(at_);
    const int at = step ? at_ + 1 : at_;
    const auto day = weekday_named(in_.word(at));
    if (!day) return false;
    const bool is_a_word = !step && in_.is(at, "sun sat wed mon");
    if (is_a_word && in_.is(at - 1, "the")) return false;
    const DayWords words = step == 0 ? DayWords{Kind::weekday, 0, day, 1}
                                     : DayWords{Kind::weekday, step.value_or(0), day};
    return set(words, at + 1 - at_) && doubt(is_a_word);
  }

  // 2027-01-05, 25/12 and 25.12.2027, also those that no calendar has.
  bool take_digits() {
    const std::string_view gap = in_.gap(at_ + 1);
    const int first = in_.number(at_);
    const int second = in_.number(at_ + 1);
    if (first < 0 || second < 0 || !is_one_of(gap, "- / .")) return false;
    const bool has_third = in_.gap(at_ + 2) == gap && !in_.word(at_ + 2).empty() &&
                           is_digit(in_.word(at_ + 2).front());
    if (first >= 1000) {
      const std::string_view day = in_.word(at_ + 2).substr(0, in_.word(at_ + 2).find('t'));
      if (!has_third || !set({Kind::of_month, 0, {}, ordinal_value(day), second, first}, 3)) {
        return false;
      }
      // A time that is joined on with "T" and cannot be read leaves its token over.
      if (day.size() < in_.word(at_ - 1).size() && !take_clock(at_ - 1, day.size() + 1)) --at_;
      return true;
    }
    int year = has_third ? in_.number(at_ + 2) : 0;
    if (year < 0 || first > 31 || second > 31 || first == 0 || second == 0) return false;
    if (gap != "/" && year < 1000) return false;
    if (has_third && year < 100) year += 2000;
    const bool either = first != second && std::max(first, second) <= 12;
    const bool month_first = second > 12;
    return set({either ? Kind::either_order : Kind::of_month,
                0,
                {},
                month_first ? second : first,
                month_first ? first : second,
                year},
               has_third ? 3 : 2) &&
           doubt(!has_third);
  }

  bool is_clock(int at) const { return in_.gap(at + 1) == ":" || in_.is(at + 1, "am pm"); }

  // "31 Feb", "the 4th of March 2027", "March 4".
  bool take_named_month() {
    const bool day_first = ordinal_value(in_.word(at_)) > 0;
    const int second = day_first && in_.is(at_ + 1, "of") ? at_ + 2 : at_ + 1;
    const int day = ordinal_value(in_.word(day_first ? at_ : second));
    const int month = month_named(in_.word(day_first ? second : at_));
    if (day == 0 || month == 0 || (!day_first && is_clock(second))) return false;
    const int year = in_.number(second + 1) >= 1900 ? in_.number(second + 1) : 0;
    return set({Kind::of_month, 0, {}, day, month, year}, second + (year > 0 ? 2 : 1) - at_);
  }

  // What only the notes' own reader knows, such as 2027年1月5日.
  bool take_whole_date() {
    if (in_.number(at_) < 0) return false;
    const auto found = date_at(in_.text().substr(in_.start(at_), kLongestDate), 0);
    if (!found) return false;
    const Date date = found->date;
    return set({Kind::of_month,
                0,
                {},
                static_cast<int>(unsigned{date.day()}),
                static_cast<int>(unsigned{date.month()}),
                int{date.year()}},
               in_.at_byte(in_.start(at_) + found->end - 1) + 1 - at_);
  }

  bool take_ordinal() {
    const int day = ordinal_value(in_.word(at_));
    if (day > 0 && day <= 31 && read_.repeat.empty() && in_.is(at_ + 1, "of") &&
        in_.is(at_ + 2, "every each") && in_.is(at_ + 3, "month")) {
      read_.repeat = formatted("every month on the {}", in_.word(at_));
      at_ += 4;
      return true;
    }
    return day > 0 && in_.number(at_) < 0 && set({.kind = Kind::of_month, .day = day}, 1) &&
           doubt(true);
  }

  bool take_time() {
    if (read_.time) return false;
    if (in_.is(at_, "noon midday midnight")) {
      const bool ends_day = in_.is(at_++, "midnight");
      read_.time = {.hour = ends_day ? 0 : 12, .ends_day = ends_day};
      return true;
    }
    if (!in_.is(at_, "half quarter") || !in_.is(at_ + 1, "past to")) return take_clock(at_, 0);
    const int hour = count_at(at_ + 2);
    if (hour < 1 || hour > 12 || in_.is(at_ + 2, "a an")) return false;
    const bool is_past = in_.is(at_ + 1, "past");
    read_.time = {is_past ? hour : hour - 1, in_.is(at_, "half") ? 30 : is_past ? 15 : 45, true};
    at_ += 3;
    return true;
  }

  // "6pm", "6:30 p.m.", "18:00", "at 6". `skipped` bytes of the token come before it.
  bool take_clock(int at, std::size_t skipped) {
    const int first = at;
    std::string_view rest = in_.word(at).substr(skipped);
    const auto digits = [&] {
      const std::string_view found = rest.substr(0, rest.find_first_not_of("0123456789"));
      rest.remove_prefix(found.size());
      return found;
    };
    const std::string_view hour = digits();
    const bool led = in_.is(at - 1, "at") || in_.gap(at).contains('@');
    const int spelled = hour.empty() && led && !in_.is(at, "a an") ? count_at(at) : -1;
    if ((hour.empty() && spelled < 0) || hour.size() > 2) return false;
    if (spelled > 0) rest = {};
    std::string_view minute;
    const std::string_view mark = in_.gap(at + 1);
    if (rest.empty() && is_one_of(mark, ": .") && at + 1 < in_.size()) {
      rest = in_.word(++at);
      minute = digits();
      if (minute.size() != 2) return false;
      if (rest.empty() && in_.gap(at + 1) == ":" && in_.number(at + 1) >= 0) ++at;
    }
    if (rest.empty() && in_.is(at + 1, "am pm")) rest = in_.word(++at);
    if (rest.empty() && in_.is(at + 1, "a p") && in_.is(at + 2, "m")) {
      rest = in_.is(at + 1, "a") ? "am" : "pm";
      at += 2;
    }
    if (!rest.empty() && !is_one_of(rest, "am pm")) return false;
    const bool is_plain = rest.empty() && (minute.empty() || mark == ".");
    const bool on_the_clock = in_.is(at + 1, "o") && in_.is(at + 2, "clock");
    // A bare number is an hour only as the last word after a day: "friday 9".
    const bool ends_date = read_.has_day() && at + 1 == in_.size();
    if (is_plain && !led && !on_the_clock && !ends_date && !in_.is(first - 1, "by")) return false;
    TimeWords time{spelled > 0 ? spelled : std::stoi(std::string(hour)),
                   minute.empty() ? 0 : std::stoi(std::string(minute))};
    const bool is_twelve_hour = time.hour >= 1 && time.hour <= 12;
    if (!rest.empty() && is_twelve_hour) time.hour = (time.hour % 12) + (rest == "pm" ? 12 : 0);
    // "13am" is no time.
    if (!rest.empty() && !is_twelve_hour && (time.hour > 12) != (rest == "pm")) time.hour = 99;
    time.half_unsaid = rest.empty() && is_twelve_hour && !hour.starts_with('0') &&
                       (minute.empty() || hour.size() == 1);
    read_.time = time;
    at_ = at + (on_the_clock ? 3 : 1);
    return doubt(is_plain ? !on_the_clock : rest.empty() && hour.size() == 1 && !led);
  }

  bool take_part_of_day() {
    constexpr std::array<std::pair<std::string_view, int>, 4> kHours = {
        {{"morning", 9}, {"afternoon", 15}, {"evening", 18}, {"night tonight", 20}}};
    const auto part =
        std::ranges::find_if(kHours, [&](const auto& one) { return in_.is(at_, one.first); });
    if (part == kHours.end() || read_.usual_hour) return false;
    const bool is_today = in_.is(at_, "tonight") || in_.is(at_ - 1, "this");
    if (is_today && !read_.day) read_.day = DayWords();
    read_.usual_hour = part->second;
    ++at_;
    return doubt(!is_today);
  }

  // "Every 2 weeks", "every other day", "every Monday and Thursday".
  bool take_repeat() {
    if (!read_.repeat.empty()) return false;
    // But not in "write the weekly report".
    if (in_.is(at_, "daily weekly monthly yearly") &&
        (at_ + 1 == in_.size() || in_.is(at_ + 1, "at"))) {
      const std::string_view word = in_.word(at_++);
      read_.repeat =
          formatted("every {}", word == "daily" ? "day" : word.substr(0, word.size() - 2));
      return true;
    }
    if (!in_.is(at_, "every")) return false;
    int at = at_ + 1;
    std::vector<std::string> days;
    while (const auto day = weekday_named(in_.word(at))) {
      using namespace std::chrono;
      days.push_back(format_moment(local_days(year(2001) / January / (*day)[1]), "dddd"));
      at += in_.is(at + 1, "and") && weekday_named(in_.word(at + 2)) ? 2 : 1;
    }
    const int count = !days.empty() ? -1 : in_.is(at, "other") ? 2 : in_.number(at);
    if (count > 0) ++at;
    std::string_view unit = in_.word(at);
    if (unit.ends_with('s')) unit.remove_suffix(1);
    if (!days.empty()) {
      read_.repeat = "every week on " + join(days, ", ");
    } else if (is_one_of(unit, "day week month year") || (unit == "weekday" && count < 0)) {
      read_.repeat =
          count > 1 ? formatted("every {} {}s", count, unit) : formatted("every {}", unit);
      ++at;
    } else if (count < 0 && in_.is(at, "morning afternoon evening night")) {
      read_.repeat = "every day";
    } else {
      return false;
    }
    at_ = at;
    return true;
  }

  const Tokens& in_;
  int at_;
  WhenWords read_;
};

}  // namespace

std::optional<WhenWords> when_words_at(const Tokens& in, int at) {
  return WhenReader(in, at).read();
}

std::optional<std::chrono::weekday> weekday_named(std::string_view word) {
  constexpr std::array kNames = {
      "sunday sun", "monday mon",  "tuesday tue tues", "wednesday wed", "thursday thu thur thurs",
      "friday fri", "saturday sat"};
  for (unsigned day = 0; day < kNames.size() && !word.empty(); ++day) {
    if (is_one_of(word, kNames.at(day))) return std::chrono::weekday(day);
  }
  return std::nullopt;
}

int ordinal_value(std::string_view word) {
  if (word.size() > 2 && is_one_of(word.substr(word.size() - 2), "st nd rd th")) {
    word.remove_suffix(2);
  }
  if (word.empty() || word.size() > 2 || !std::ranges::all_of(word, is_digit)) return 0;
  return std::stoi(std::string(word));
}

}  // namespace ibid
