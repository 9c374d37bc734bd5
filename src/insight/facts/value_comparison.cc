#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "document/scanning.h"
#include "grounding/claims/number_words.h"
#include "index/words.h"
#include "insight/facts/comparison.h"
#include "insight/facts/vocabulary.h"

namespace ibid::facts {
namespace {

using claims::Measure;
using claims::Value;
using Bound = Value::Bound;

// A month is 30 days or four weeks, and a gigabyte 1,024 megabytes.
constexpr double kConverted = 0.03;
constexpr double kLooselyConverted = 0.09;
constexpr double kAbout = 0.15;
// Values this far apart are seldom those of one thing.
constexpr double kFarApart = 60;

bool has_role(const Assertion& one, Role role) {
  return std::ranges::any_of(
      one.cues, [&](const Cue& cue) { return cue.role == role && cue.place <= Place::tail; });
}

bool is_minimum(const Assertion& one) {
  static const std::uint32_t minimum = id_of("minimum");
  return std::ranges::any_of(
      one.cues, [](const Cue& cue) { return cue.id == minimum && cue.place <= Place::tail; });
}

// Those that are not part of the full name.
bool are_nicknames(std::string_view a, std::string_view b) {
  constexpr std::string_view kNames =
      "william bill billy,robert bob bobby,richard dick rick,james jim jimmy jamie,john jack "
      "johnny,"
      "michael mike,thomas tom tommy,joseph joe,david dave,nicholas nick,andrew andy,anthony tony,"
      "edward ted eddie,charles charlie chuck,stephen steven steve,elizabeth lizzie betty,"
      "katherine catherine kate katie kathy,margaret maggie meg peggy,rebecca becky,susan sue,"
      "jennifer jenny,alexander alexandra sasha";
  const auto group = claims::group_of(a, kNames);
  return group != 0 && group == claims::group_of(b, kNames);
}

std::string initials_of(const Words& name) {
  std::string initials;
  for (const Word& word : name) initials += name.text(word).substr(0, 1);
  return initials;
}

Agreement compare_owners(std::string_view a, std::string_view b) {
  const Words ours(a);
  const Words theirs(b);
  const auto is_team = [](std::string_view name) {
    return is_one_of(ascii_lower(name.substr(name.rfind(' ') + 1)),
                     "team group squad department guild");
  };
  for (const Word& one : ours) {
    const std::string_view x = ours.text(one);
    if (x.size() < 3 || is_one_of(x, "and team group squad department guild")) continue;
    for (const Word& other : theirs) {
      // "Dan" is "Daniel", and "@praman" is "Priya Raman".
      const std::string_view y = theirs.text(other);
      if (y.size() >= 3 && (x.contains(y) || y.contains(x) || are_nicknames(x, y)))
        return Agreement::agree;
    }
  }
  const auto abbreviates = [](std::string_view letters, const Words& name) {
    return fold(letters.substr(letters.starts_with('@') ? 1 : 0)) == initials_of(name);
  };
  if (fold(a) == fold(b) || abbreviates(a, theirs) || abbreviates(b, ours)) return Agreement::agree;
  // The person may be in the team.
  return is_team(a) == is_team(b) ? Agreement::differ : Agreement::unclear;
}

Agreement compare_dates(const Quantity& a, const Quantity& b) {
  if (a.low.measure != b.low.measure || (a.low.weekday != 0) != (b.low.weekday != 0)) {
    return Agreement::incomparable;
  }
  for (const Value& x : {a.low, a.high}) {
    for (const Value& y : {b.low, b.high}) {
      if (claims::follows_from(x, y) || claims::follows_from(y, x)) return Agreement::agree;
    }
  }
  // "In 2026" and "on 3 March" say nothing about each other.
  if ((a.low.year == 0 && b.low.month == 0) || (b.low.year == 0 && a.low.month == 0)) {
    if (a.low.measure != Measure::clock && a.low.weekday == 0) return Agreement::incomparable;
  }
  const auto place = [](const Value& date) { return (date.month * 32) + date.day; };
  const auto spans = [&](const Quantity& range, const Value& date) {
    return (range.low.year == date.year || range.low.year == 0 || date.year == 0) &&
           place(range.low) < place(date) && place(date) < place(range.high);
  };
  if (spans(a, b.low) || spans(b, a.low)) return Agreement::agree;
  const bool bounded = a.low.bound != Bound::exact || b.low.bound != Bound::exact;
  return bounded ? Agreement::unclear : Agreement::differ;
}

double in_base_unit(const Value& value, double per) {
  const bool fahrenheit = value.measure == Measure::temperature && value.unit != 1;
  return (value.number - (fahrenheit ? 32 : 0)) * value.unit / (per == 0 ? 1 : per);
}

double tolerance(const Quantity& a, const Quantity& b) {
  if (a.low.bound == Bound::about || b.low.bound == Bound::about) return kAbout;
  if (a.low.unit == b.low.unit && a.per == b.per) return 1e-9;
  const bool loose =
      a.low.measure == Measure::data ||
      (a.low.measure == Measure::duration && std::max(a.low.unit, b.low.unit) > 7 * claims::kDay);
  return loose ? kLooselyConverted : kConverted;
}

}  // namespace

Agreement compare_values(const Assertion& a, const Assertion& b) {
  for (const StatedKind kind : {StatedKind::owner, StatedKind::date}) {
    if ((a.kind == kind) != (b.kind == kind)) return Agreement::incomparable;
  }
  if (a.kind == StatedKind::owner) return compare_owners(a.value, b.value);
  const Quantity& p = a.quantity;
  const Quantity& q = b.quantity;
  if (a.kind == StatedKind::date) return compare_dates(p, q);

  const auto [lower, higher] = std::minmax(p.low.measure, q.low.measure);
  if (lower != higher && lower != Measure::cents) return Agreement::incomparable;
  if ((p.per == 0) != (q.per == 0)) return Agreement::incomparable;
  const double a_low = in_base_unit(p.low, p.per);
  const double a_high = in_base_unit(p.high, p.per);
  const double b_low = in_base_unit(q.low, q.per);
  const double b_high = in_base_unit(q.high, q.per);
  const double slack = tolerance(p, q) * std::max(std::abs(a_low), std::abs(b_low));
  const bool are_ranges = a_low != a_high && b_low != b_high;
  const bool overlap = a_low <= b_high + slack && b_low <= a_high + slack;
  if (overlap && (!are_ranges || (a_low <= b_low) == (b_high <= a_high))) return Agreement::agree;
  if (p.working_days != q.working_days) {
    const double working = p.working_days ? a_low : b_low;
    const double calendar = p.working_days ? b_low : a_low;
    if (std::abs((working * 7 / 5) - calendar) <= claims::kDay) return Agreement::agree;
  }

  const auto is_ceiling = [](const Assertion& one) {
    return one.quantity.low.bound == Bound::below || has_role(one, Role::limit);
  };
  const auto is_floor = [&](const Assertion& one) {
    return (one.quantity.low.bound == Bound::above || is_minimum(one)) && !is_ceiling(one);
  };
  if (is_ceiling(a) != is_ceiling(b)) {
    const Assertion& ceiling = is_ceiling(a) ? a : b;
    const Assertion& other = is_ceiling(a) ? b : a;
    const bool fits = is_ceiling(a) ? b_high < a_high : a_high < b_high;
    if (fits && (other.typical || other.past || is_floor(other))) return Agreement::agree;
    // "Kept for up to 30 days" and "kept for 14 days" both give the rule.
    const bool both_rule = has_role(other, Role::lifetime) && !has_role(ceiling, Role::limit);
    if (fits && !both_rule) return Agreement::unclear;
  } else if (is_floor(a) != is_floor(b)) {
    if (is_floor(a) ? b_low > a_low : a_low > b_low) return Agreement::agree;
  } else if (is_floor(a) && !is_minimum(a)) {
    return Agreement::agree;  // "Over 100" and "over 120".
  }
  // So many a minute, and so many a day, are two limits.
  const double periods = p.per == 0 ? 1 : std::max(p.per / q.per, q.per / p.per);
  if (periods > kFarApart ||
      (periods > 1 && lower == Measure::none && std::max(p.per, q.per) > 3600)) {
    return Agreement::unclear;
  }
  const auto [least, most] = std::minmax({std::abs(a_low), std::abs(b_low)});
  return overlap || most > least * kFarApart ? Agreement::unclear : Agreement::differ;
}

}  // namespace ibid::facts
