#include "insight/queries/values.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/format.h"
#include "base/text.h"
#include "document/dates/tokens.h"

namespace ibid {
namespace {

// "today + 3 days", "2026-03-04 - 2 weeks".
std::optional<DateRange> shifted_days(std::string_view text, Date today, bool ahead) {
  const Tokens in(text);
  const int number = in.size() - 2;
  const std::string_view sign = trim(in.gap(number));
  if (number < 1 || in.number(number) < 0 || (sign != "+" && sign != "-") ||
      !in.is(number + 1, "day days week weeks month months year years")) {
    return std::nullopt;
  }
  const auto from = days_named(text.substr(0, in.end(number - 1)), today, ahead);
  if (!from) return std::nullopt;
  const int count = in.number(number) * (sign == "+" ? 1 : -1);
  const char unit = in.word(number + 1).front();
  const auto moved = [&](Date day) -> Date {
    if (unit == 'd' || unit == 'w') {
      return std::chrono::sys_days(day) + std::chrono::days(unit == 'w' ? 7 * count : count);
    }
    const Date same = day + std::chrono::months(unit == 'y' ? 12 * count : count);
    return same.ok() ? same : Date(same.year() / same.month() / std::chrono::last);
  };
  return DateRange{moved(from->first), moved(from->last)};
}

}  // namespace

std::optional<Sign> sign_named(std::string_view symbol) {
  constexpr std::array<std::string_view, 7> kSymbols = {"=", "==", "!=", "<", "<=", ">", ">="};
  const auto* found = std::ranges::find(kSymbols, symbol);
  if (found == kSymbols.end()) return std::nullopt;
  return static_cast<Sign>(found - kSymbols.begin());
}

bool is_met(Sign sign, std::partial_ordering order) {
  if (sign == Sign::unequal) return order != 0;
  if (order == 0) return sign != Sign::less && sign != Sign::more;
  return order < 0 ? sign == Sign::less || sign == Sign::at_most
                   : sign == Sign::more || sign == Sign::at_least;
}

std::optional<DateRange> days_named(std::string_view text, Date today, bool ahead) {
  constexpr std::size_t kLongest = 80;
  if (text.size() > kLongest) return std::nullopt;
  if (const auto first = text.size() == 7 ? day_in(std::string(text) + "-01") : std::nullopt) {
    return DateRange{*first, first->year() / first->month() / std::chrono::last};
  }
  if (const auto shifted = shifted_days(text, today, ahead)) return shifted;
  const std::string_view lead = ahead ? "due in " : "in ";
  const std::string phrase = std::string(lead).append(text);
  const std::vector<WrittenRange> found = find_date_ranges(phrase, today);
  if (found.size() != 1 || found[0].start > lead.size() || found[0].end != phrase.size()) {
    return std::nullopt;
  }
  return found[0].range;
}

std::string_view unlinked(std::string_view value) {
  if (!value.starts_with("[[") || value.find("]]") != value.size() - 2) return value;
  value = value.substr(2, value.size() - 4);
  return value.substr(0, value.find('|'));
}

std::optional<Date> day_in(std::string_view value) {
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kLongest = 40;
  value = unlinked(value);
  const auto found = value.size() < kShortest ? std::nullopt : find_date(value.substr(0, kLongest));
  if (found && found->start == 0) return found->date;
  // With dots, the day comes first wherever they are used.
  return parse_date(value.substr(0, value.find(' ')), "D.M.YYYY");
}

bool is_unsure_day(std::string_view value) {
  const std::string_view first = value.substr(0, value.find(' '));
  return (parse_date(first, "D/M/YYYY") || parse_date(first, "D-M-YYYY")) && !day_in(value);
}

ValueTest::ValueTest(Sign sign, std::string_view wanted, Date today, bool as_text, bool ahead)
    : sign_(sign), folded_(fold(wanted)) {
  if (as_text || sign == Sign::exactly || sign >= Sign::contains) return;
  days_ = days_named(wanted, today, ahead);
  amount_ = amount_in(wanted);
}

bool ValueTest::passes(std::string_view value, bool decimal_comma) const {
  if (const auto day = days_ ? day_in(value) : std::nullopt) {
    return is_met(sign_,
                  days_->contains(*day) ? std::strong_ordering::equal : *day <=> days_->first);
  }
  const std::string text = fold(sign_ == Sign::contains ? value : unlinked(value));
  if (sign_ == Sign::contains) return text.contains(folded_);
  if (sign_ == Sign::starts) return text.starts_with(folded_);
  const auto amount = amount_ ? amount_in(value, decimal_comma) : std::nullopt;
  if (sign_ <= Sign::unequal) {
    const bool same =
        text == folded_ || (amount && amount_->unit.empty() && amount->number == amount_->number);
    return same == (sign_ != Sign::unequal);
  }
  if (text.empty() || (!amount && (amount_ || days_))) return false;
  // "Last 7 days" has a number, but is none.
  if (days_ && amount && !amount_->unit.empty()) return false;
  return is_met(
      sign_, amount ? amount->number <=> amount_->number : std::partial_ordering(text <=> folded_));
}

void NumberTally::add(std::string_view value, bool decimal_comma) {
  auto amount = amount_in(value, decimal_comma);
  if (!amount) {
    ++left_out;
    return;
  }
  least = count == 0 ? amount->number : std::min(least, amount->number);
  most = count == 0 ? amount->number : std::max(most, amount->number);
  sum += amount->number;
  ++count;
  units.insert(std::move(amount->unit));
}

std::string number_text(long double number) {
  const bool is_exact = std::abs(number) < 1e18L && number == std::round(number);
  return is_exact ? formatted("{}", static_cast<std::int64_t>(number))
                  : formatted("{:.15g}", number);
}

}  // namespace ibid
