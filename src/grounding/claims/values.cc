#include "grounding/claims/values.h"

#include <algorithm>
#include <cmath>

#include "document/dates/dates.h"

namespace ibid::claims {
namespace {

using Bound = Value::Bound;

// How far off "about" may be, whatever its digits; and at most, when it has rounded them.
constexpr double kNear = 0.05;
constexpr double kRounded = 0.2;
// "Over 100" is a fair account of 140, and a misleading one of 900.
constexpr double kBounded = 1.5;

bool is_plain_year(const Value& value) { return value.year != 0 && value.number == value.year; }
int century_of(const Value& date) { return (date.year / 100) + 1; }
bool is_money(const Value& value) { return value.measure >= Measure::cents; }

int weekday_of(const Value& value) {
  if (value.weekday != 0 || value.day == 0 || value.year == 0) return value.weekday;
  const Date date = std::chrono::year(value.year) / value.month / value.day;
  return static_cast<int>(std::chrono::weekday(date).iso_encoding());
}

bool date_follows(const Value& claimed, const Value& said) {
  if (claimed.weekday != 0) return claimed.weekday == weekday_of(said);
  if (claimed.year != 0 && (said.year != 0 || claimed.month == 0)) {
    if (said.year < claimed.year || said.year > claimed.year + claimed.more_years) return false;
    if (said.more_years > claimed.more_years) return false;
  }
  const auto fits = [&](int month, int day) {
    return (claimed.month == 0 || claimed.month == month) &&
           (claimed.day == 0 || claimed.day == day);
  };
  return fits(said.month, said.day) ||
         ((claimed.day_or_month || said.day_or_month) && fits(said.day, said.month));
}

bool same(double a, double b) {
  return std::abs(a - b) <= 1e-9 * std::max(std::abs(a), std::abs(b));
}

// `said` in the claim's unit.
std::optional<double> converted(double number, const Value& said, const Value& claimed) {
  if (claimed.measure == Measure::none || said.measure == Measure::none) {
    const bool on_the_clock = said.measure == Measure::clock || claimed.measure == Measure::clock;
    return on_the_clock && std::abs(number - claimed.number) == 12 ? claimed.number : number;
  }
  if (claimed.measure == said.measure) {
    if (said.measure != Measure::temperature || said.unit == claimed.unit) {
      return number * said.unit / claimed.unit;
    }
    return said.unit == 1 ? (number * 1.8) + 32 : (number - 32) / 1.8;
  }
  const auto [lower, higher] = std::minmax(claimed.measure, said.measure);
  if (lower == Measure::cents) return number * said.unit / claimed.unit;
  // "Pounds" are read as a weight.
  if (lower == Measure::mass && higher == Measure::sterling) return number;
  return std::nullopt;
}

bool number_follows(double claim, const Value& claimed, double truth, const Value& said) {
  const bool opposed =
      std::minmax(claimed.bound, said.bound) == std::minmax(Bound::above, Bound::below);
  if (same(claim, truth)) return !opposed;
  if (opposed || claimed.ordinal || said.ordinal || claimed.measure == Measure::clock) return false;
  if (claimed.bound == said.bound && claimed.unit == said.unit && claimed.step <= said.step)
    return false;
  const double off = std::abs(claim - truth);
  const double size = std::abs(truth);
  const bool rounds = off <= claimed.step * 0.5001 && off <= kRounded * size;
  switch (claimed.bound) {
    case Bound::above:
      return truth > claim && truth <= claim * kBounded && said.bound != Bound::below;
    case Bound::below:
      return truth < claim && truth * kBounded >= claim && said.bound != Bound::above;
    case Bound::about:
      return rounds || (off <= kNear * size && off < claimed.step * 1.5 && claimed.step > 1);
    case Bound::exact:
      break;
  }
  // A conversion, "a third" and "2.4 million" are rounded without saying so.
  const bool converts = claimed.measure == said.measure && claimed.unit != said.unit;
  return off <= kNear * size &&
         (converts || (rounds && claimed.step >= 1e4 && claimed.step > said.step));
}

}  // namespace

void complete_range(Value& from, Value& to) {
  const auto is_bare = [](const Value& value) {
    return !value.is_date() && value.measure == Measure::none;
  };
  const auto is_day = [&](const Value& value) {
    return is_bare(value) && value.number >= 1 && value.number <= 31 && !value.loose;
  };
  if (is_plain_year(from) && is_bare(to) && to.number < 100 && to.number > from.year % 100) {
    to.year = from.year - (from.year % 100) + static_cast<int>(to.number);
    to.number = to.year;
  } else if (is_day(from) && to.day != 0) {
    from = {.year = to.year, .month = to.month, .day = static_cast<int>(from.number)};
  } else if (from.day != 0 && from.year == 0 && is_day(to)) {
    to = {.month = from.month, .day = static_cast<int>(to.number)};
  } else if (!from.is_date() && !to.is_date() && !from.ordinal) {
    // "5 to 10 million".
    for (const double scale : {1e9, 1e6}) {
      if (from.number < 1000 && to.step >= scale / 100 && from.number * scale < to.number) {
        from.or_else = from.number * scale;
        break;
      }
    }
    if (is_bare(from) && to.measure != Measure::clock) {
      from.measure = to.measure;
      from.unit = to.unit;
    }
  }
}

bool follows_from(const Value& claimed, const Value& said) {
  if (claimed.is_date() && said.is_date()) return date_follows(claimed, said);
  if (claimed.is_date() || said.is_date()) {
    const Value& date = claimed.is_date() ? claimed : said;
    const Value& other = claimed.is_date() ? said : claimed;
    if (is_plain_year(date) && other.number == date.number) return true;
    if (said.ordinal && claimed.more_years == 99) return said.number == century_of(claimed);
    if (!said.is_date() || !claimed.ordinal) return false;
    // "On the 19th", "in the 19th century".
    return claimed.number == said.day ||
           (claimed.number > 10 && claimed.number == century_of(said));
  }
  if (claimed.ordinal != said.ordinal && (claimed.measure != said.measure)) return false;
  for (const double claim : {claimed.number, claimed.or_else.value_or(claimed.number)}) {
    for (const double number : {said.number, said.or_else.value_or(said.number)}) {
      const auto truth = converted(number, said, claimed);
      if (!truth) continue;
      // Only like is rounded to like.
      const bool alike = claimed.measure == said.measure || !(claimed.loose || said.loose);
      if (alike && number_follows(claim, claimed, *truth, said)) return true;
    }
  }
  return false;
}

bool are_comparable(const Value& a, const Value& b) {
  if (a.is_date() || b.is_date()) {
    return a.is_date() && b.is_date() && (a.weekday != 0) == (b.weekday != 0);
  }
  if (a.loose || b.loose) return a.measure == b.measure && a.ordinal == b.ordinal;
  return a.measure == b.measure || (is_money(a) && is_money(b)) || a.number == b.number ||
         a.measure == Measure::none || b.measure == Measure::none;
}

}  // namespace ibid::claims
