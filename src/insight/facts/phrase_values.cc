#include <algorithm>

#include "grounding/claims/number_words.h"
#include "insight/facts/phrase.h"

namespace ibid::facts {
namespace {

using claims::Measure;
using claims::Token;
using Bound = claims::Value::Bound;

bool is_bare(const claims::Value& value) {
  return value.measure == Measure::none && value.month == 0 && value.weekday == 0;
}

// The seconds in a period's name.
double period_named(std::string_view word) {
  if (word == "night") return claims::kDay;
  if (word == "quarter") return claims::kYear / 4;
  if (word == "mo") return claims::kYear / 12;
  const claims::UnitOfMeasure* unit = claims::unit_named(word);
  return unit != nullptr && unit->measure == Measure::duration ? unit->size : 0;
}

double period_of_adverb(std::string_view word) {
  constexpr std::array kNames = {"", "hour", "day", "week", "month", "quarter", "year"};
  return period_named(kNames.at(claims::group_of(
      word, "hourly,daily nightly,weekly,monthly,quarterly,yearly annually annual")));
}

claims::Value lasting(double seconds) {
  return {.number = 1, .measure = Measure::duration, .unit = seconds};
}

}  // namespace

std::optional<claims::ReadValue> Phrase::read_at(int at) const {
  if (at >= size()) return std::nullopt;
  return claims::value_at(text_, tokens_, at, english_);
}

std::optional<Found> Phrase::value_at(int at) const {
  Found found{.tokens = {at, at + 1}, .kind = StatedKind::duration};
  Quantity& quantity = found.quantity;
  if (word(at).size() == 2 && word(at) >= "q1" && word(at) <= "q4") return quarter_at(at);
  const int named = at + (word(at + 1) == "other" ? 2 : 1);
  const double period = period_of_adverb(word(at));
  if (period != 0 || (is(at, "every each") && period_named(word(named)) != 0)) {
    if (period == 0) found.tokens.end = named + 1;
    quantity.low = quantity.high =
        lasting(period != 0 ? period : period_named(word(named)) * (named - at));
    found.repeats = true;
    found.asserted = period == 0 || !is_content(at + 1);
    return found;
  }
  const bool may_start = token(at).kind == Token::Kind::digits ||
                         token(at + (word(at + 1) == "." ? 2 : 1)).kind == Token::Kind::digits ||
                         !english_ || is(at, Signal::may_start_value) || is(at, "a an");
  const auto read = may_start ? read_at(at) : std::nullopt;
  if (!read || read->value.ordinal) return std::nullopt;
  // A bound is read by looking back, so that it stays apart from what is shown as the value.
  if (read->value.bound != Bound::exact && token(at + 1).kind == Token::Kind::digits &&
      read_at(at + 1).value_or(*read).end == read->end && token(at).kind != Token::Kind::digits &&
      claims::unit_named(word(at)) == nullptr) {
    return std::nullopt;
  }
  found.tokens.end = static_cast<int>(read->end);
  quantity.low = quantity.high = read->value;
  take_short_unit(found);
  take_range(found);
  const claims::Value& value = quantity.low;
  if (value.measure == Measure::clock || value.month != 0 || value.weekday != 0) {
    found.kind = StatedKind::date;
    // "On Tuesday" is one of many.
    found.asserted = value.weekday == 0 || word(at).ends_with('s') || is(at - 1, "every each");
  } else if (value.measure == Measure::duration) {
    found.repeats = is(at - 1, "every each");
    for (int i = at; i < found.tokens.end; ++i) quantity.working_days |= is(i, "working business");
    if (value.loose && is(at, "a an") &&
        !is(at - 1, "for after within of is to than lasts takes : about at last take")) {
      return std::nullopt;
    }
  } else {
    found.kind = StatedKind::amount;
    if (value.loose && (value.measure != Measure::none || !is(at, "one once twice"))) {
      return std::nullopt;
    }
    if (is_bare(value)) settle_number(found);
    if (found.kind == StatedKind::amount) take_rate(found);
    if (word(at) == "one" && (!is(at - 1, "only to most of") || found.quantity.counted == 0))
      return std::nullopt;
    if (is(at, "once") && !found.repeats) return std::nullopt;
  }
  take_bound(found);
  found.asserted = found.asserted && !is_difference(found);
  return found;
}

// It is counted from another value or from today: "cut by 10%", "3 more nodes", "2 weeks away".
bool Phrase::is_difference(const Found& found) const {
  if (found.kind == StatedKind::date) return false;
  const auto [first, end] = found.tokens;
  const bool is_time = found.kind == StatedKind::duration;
  const int after =
      end +
      (found.quantity.counted != 0 && found.quantity.per == 0 && !is(end, "more fewer") ? 1 : 0);
  return is(first - 1, "by save saves saved another") ||
         is(after, "more less fewer cheaper dearer longer shorter faster slower left") ||
         (is(after, "over under above below") && is(after + 1, "the our budget")) ||
         (is_time ? is(after, "away behind") || (is(first - 1, "in") && is_copula(first - 2))
                  : is(after, "off"));
}

// "Q2 2027".
Found Phrase::quarter_at(int at) const {
  const auto next = token(at + 1).kind == Token::Kind::digits ? read_at(at + 1) : std::nullopt;
  const int year = next && next->value.month == 0 ? next->value.year : 0;
  const int last = 3 * (word(at)[1] - '0');
  return {
      .tokens = {at, at + (year == 0 ? 1 : 2)},
      .kind = StatedKind::date,
      .quantity = {.low = {.year = year, .month = last - 2}, .high = {.year = year, .month = last}},
      .asserted = is(at - 1, "in for by is to : of until")};
}

// "30d", and the "5m" of a timeout, which is no length.
void Phrase::take_short_unit(Found& found) const {
  const int unit = found.tokens.first + 1;
  if (token(unit - 1).kind != Token::Kind::digits || !token(unit).attached || token(unit).capital ||
      found.tokens.end > unit + 1)
    return;
  double seconds = is(unit, "d") ? claims::kDay : is(unit, "w") ? 7 * claims::kDay : 0;
  for (int at = 0; at < unit && is(unit, "m"); ++at) {
    if (is(at, "every interval") || meaning_of(word(at), Domain::duration).role == Role::lifetime)
      seconds = 60;
  }
  if (seconds == 0) return;
  found.quantity.low.measure = Measure::duration;
  found.quantity.low.unit = seconds;
  found.quantity.high = found.quantity.low;
  found.tokens.end = unit + 1;
}

void Phrase::take_range(Found& found) const {
  const int link = found.tokens.end;
  const bool between = word(found.tokens.first - 1) == "between" && word(link) == "and";
  if (!between && !is(link, "- to")) return;
  // "From 30 to 45 minutes" after "raised" is a change.
  const bool changes = word(found.tokens.first - 1) == "from" &&
                       (has({0, found.tokens.first}, Signal::decides) ||
                        is(found.tokens.first - 2, "up down went rose fell grew dropped goes"));
  auto to = read_at(link + 1);
  if (!to || changes || to->value.ordinal || to->value.loose) return;
  claims::Value from = found.quantity.low;
  claims::complete_range(from, to->value);
  if (from.measure != to->value.measure && !is_bare(to->value)) return;
  if (is_bare(to->value)) to->value.measure = from.measure, to->value.unit = from.unit;
  found.asserted = from.is_date() || from.number * from.unit < to->value.number * to->value.unit;
  found.quantity.low = from;
  found.quantity.high = to->value;
  found.tokens.end = static_cast<int>(to->end);
}

// A number with no unit is a year, a count, a label or the value of a setting.
void Phrase::settle_number(Found& found) const {
  const auto [first, end] = found.tokens;
  const int noun = end + (word(end) == "-" && token(end).attached ? 1 : 0);
  int head = noun;
  while (head < noun + 2 && !word(head).ends_with('s') && is_content(head + 1)) ++head;
  const bool is_plural = word(head).ends_with('s') || !english_;
  if (!is_plural || !english_) head = noun;
  const bool counts = token(noun).kind == Token::Kind::word && is_content(noun) &&
                      !is(noun, "after before until now today instead") &&
                      (is_plural || noun > end || found.quantity.low.number == 1 ||
                       is(noun, "people staff children"));
  if (found.quantity.low.year != 0 && is(first - 1, "in since until by from during") &&
      !(counts && word(noun).ends_with('s'))) {
    found.kind = StatedKind::date;
    return;
  }
  const bool ends =
      token(end).kind == Token::Kind::mark || !is_content(end) || is(end, "now today");
  bool stated = is(first - 1, "is are was be of to at : = than now");
  // "Maximum line length 80".
  for (int at = std::max(first - 4, 0); at < first; ++at)
    stated = stated || is(at, "max maximum min minimum limit");
  // More digits than this with no separator are an identifier or a timestamp.
  constexpr std::size_t kMostDigits = 8;
  stated = stated && ends && (word(first).size() <= kMostDigits || word(first).contains(',')) &&
           !word(first).contains(':');
  const bool is_part = (token(first).attached && first > 0 && !is(first - 1, "( ~ : =")) ||
                       (token(end).attached && is(end, "/ ( _")) ||
                       (token(end).attached && token(end).kind == Token::Kind::word);
  const bool labels = (token(first - 1).capital && is_content(first - 1) &&
                       (first > 1 || meaning_of(word(0), Domain::other).role == Role::plain)) ||
                      is(first - 1,
                         "version port step level tier phase room page chapter section "
                         "figure table line row column number issue sprint week day");
  found.asserted = found.asserted && !is_part && !labels &&
                   !(counts && is(head, Signal::uncounted) && found.quantity.low.number < 10) &&
                   (counts || stated || is(first, "once twice")) &&
                   (found.quantity.low.year == 0 || stated || word(noun).ends_with('s'));
  if (!found.asserted) return;
  found.quantity.low.year = found.quantity.high.year = 0;
  if (word(noun) == "times") {
    ++found.tokens.end;
  } else if (counts) {
    found.quantity.counted = meaning_of(word(head), Domain::other).id;
  }
}

void Phrase::take_rate(Found& found) const {
  // "120 requests a minute", "€9 per seat per month".
  constexpr int kReach = 4;
  Quantity& quantity = found.quantity;
  for (int at = found.tokens.end; at < found.tokens.end + kReach && at < size(); ++at) {
    const bool names = is(at, "a an per each every /") && period_named(word(at + 1)) != 0;
    quantity.per = names ? period_named(word(at + 1)) : period_of_adverb(word(at));
    if (quantity.per == 0) {
      if (is_content(at) || is(at, "per a /")) continue;
      break;
    }
    const bool is_frequency = is(found.tokens.first, "once twice") || word(at - 1) == "times";
    if (is_frequency && quantity.low.number > 0) {
      quantity.low = quantity.high = lasting(quantity.per / quantity.low.number);
      quantity.per = 0;
      found.kind = StatedKind::duration;
      found.repeats = true;
    }
    found.tokens.end = at + (names ? 2 : 1);
    return;
  }
  // "The monthly fee is €9".
  for (int at = found.tokens.first - 1; at >= 0 && quantity.per == 0 && !is(at, ", ;"); --at) {
    if (quantity.low.measure >= Measure::cents) quantity.per = period_of_adverb(word(at));
  }
}

void Phrase::take_bound(Found& found) const {
  const int at = found.tokens.first - 1 - (is(found.tokens.first - 1, "every") ? 1 : 0);
  Bound& bound = found.quantity.low.bound;
  const bool than = word(at) == "than";
  if (is(at, "about around roughly approximately nearly almost some circa ~ ≈"))
    bound = Bound::about;
  if (is(at, "under below within < ≤") ||
      (word(at) == "to" && word(at - 1) == "up" && !is(at - 2, "went gone")) ||
      (word(at) == "most" && word(at - 1) == "at") ||
      (than && is(at - 1, "less fewer smaller shorter"))) {
    bound = Bound::below;
  } else if ((than && !is(at - 1, "rather later")) ||
             is(at, "over above beyond exceed exceeds exceeding least > ≥")) {
    bound = Bound::above;
  }
  if (word(found.tokens.end) == "at" && word(found.tokens.end + 1) == "most") bound = Bound::below;
  found.former = is(at, "not") || (word(at) == "of" && word(at - 1) == "instead") ||
                 (than && word(at - 1) == "rather") ||
                 (word(at) == "from" && (word(found.tokens.end) == "to" || is(at - 1, "up down") ||
                                         has({0, at}, Signal::decides)));
}

std::vector<Found> Phrase::values() const {
  std::vector<Found> values;
  for (int at = 0; at < size(); ++at) {
    if (auto found = value_at(at)) {
      const auto [first, end] = found->tokens;
      at = end - 1;
      // Part of an expression, a file's name or an address.
      const bool in_code =
          is_code(first) && ((is_code(first - 1) && token(first).attached) || is_code(end));
      const bool in_name =
          token(first).attached &&
          (is(first - 1, "/ . #") || (is(first - 1, "-") && token(first - 1).attached));
      if (!in_code && !in_name) values.push_back(*found);
    }
  }
  add_owners(values);
  std::ranges::sort(values, {}, [](const Found& found) { return found.tokens.first; });
  return values;
}

}  // namespace ibid::facts
