#include "tools/reading/calculator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/date_range.h"
#include "document/dates/moment.h"

namespace ibid {
namespace {

using Number = long double;
using std::chrono::sys_days;

constexpr std::size_t kMaxBytes = 2'000;
constexpr int kMaxDepth = 50;

struct Operand {
  Number number = 0;  // For a day, since 1970.
  bool is_day = false;
  bool is_percent = false;

  Number plain() const {
    if (is_day) fail(Fault::usage, "a date can only have days added, or be subtracted");
    return number;
  }
};

constexpr std::array<std::pair<std::string_view, Number (*)(Number)>, 11> kFunctions = {{
    {"sqrt", sqrtl},
    {"abs", fabsl},
    {"round", roundl},
    {"floor", floorl},
    {"ceil", ceill},
    {"ln", logl},
    {"log", log10l},
    {"exp", expl},
    {"sin", sinl},
    {"cos", cosl},
    {"tan", tanl},
}};

Number applied(std::string_view name, const std::vector<Number>& all) {
  const Number sum = std::accumulate(all.begin(), all.end(), Number(0));
  if (name == "sum") return sum;
  if (name == "avg" || name == "mean") return sum / all.size();
  if (name == "min") return std::ranges::min(all);
  if (name == "max") return std::ranges::max(all);
  if (name == "round" && all.size() == 2) {
    // By way of the shown digits, since 2.675 is stored as a little less.
    const Number scale = std::pow(Number(10), std::round(all[1]));
    return std::round(std::strtold(number_text(all[0] * scale).c_str(), nullptr)) / scale;
  }
  for (const auto& [known, function] : kFunctions) {
    if (known == name && all.size() == 1) return function(all[0]);
  }
  fail(Fault::usage,
       "cannot calculate {} of {}; there are sum, avg, min, max, round, and of one number sqrt, "
       "abs, floor, ceil, ln, log, exp, sin, cos, tan",
       name, count_of(all.size(), "number"));
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Operand all() {
    const Operand value = sum();
    take("=");
    if (!trim(rest_).empty()) refuse();
    return value;
  }

 private:
  [[noreturn]] void refuse() const {
    if (trim(rest_).empty()) fail(Fault::usage, "the expression ends too early");
    fail(Fault::usage, "cannot calculate from \"{}\" on; use numbers, + - * / ^ % and brackets",
         clip(trim(rest_), 20));
  }

  bool take(std::string_view sign) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  Operand sum() {
    Operand left = product();
    while (true) {
      const bool adds = take("+");
      if (!adds && !take("-") && !take("−")) return left;
      Operand right = product();
      if (right.is_day && adds == left.is_day) right.plain();
      // As on a desk calculator, 200 + 10% is 220.
      if (right.is_percent && !left.is_percent) right.number *= left.plain();
      left = {adds ? left.number + right.number : left.number - right.number,
              left.is_day != right.is_day, left.is_percent && right.is_percent};
    }
  }

  Operand product() {
    Operand left = signed_power();
    while (true) {
      if (take("*") || take("×") || take("of")) {
        left = {left.plain() * signed_power().plain()};
        continue;
      }
      const bool divides = take("/") || take("÷");
      if (!divides && !take("%") && !take("mod")) return left;
      const Number right = signed_power().plain();
      if (right == 0) fail(Fault::usage, "that divides by zero");
      left = {divides ? left.plain() / right : std::fmod(left.plain(), right)};
    }
  }

  Operand signed_power() {
    if (++depth_ > kMaxDepth) fail(Fault::limit, "it nests more than {} deep", kMaxDepth);
    Operand value;
    if (take("-") || take("−")) {
      value = signed_power();
      value.number = -value.plain();
    } else if (take("+")) {
      value = signed_power();
    } else {
      value = with_unit(operand());
      if (take("^") || take("**")) value = {std::pow(value.plain(), signed_power().plain())};
    }
    --depth_;
    return value;
  }

  Operand with_unit(Operand value) {
    if (take("days") || take("day")) return {value.plain()};
    if (take("weeks") || take("week")) return {value.plain() * 7};
    if (!rest_.starts_with('%')) return value;
    const std::string_view next = trim(rest_.substr(1));
    if (!next.empty() && (is_digit(next[0]) || next[0] == '(')) return value;  // A remainder.
    rest_.remove_prefix(1);
    return {.number = value.plain() / 100, .is_percent = true};
  }

  Operand operand() {
    if (take("(")) {
      const Operand value = sum();
      if (!take(")")) refuse();
      return value;
    }
    if (rest_.empty()) refuse();
    if (is_lower(rest_[0])) return {named()};
    constexpr std::size_t kDateBytes = 10;
    if (rest_.size() >= kDateBytes && rest_[4] == '-' && rest_[7] == '-' &&
        std::ranges::count_if(rest_.substr(0, kDateBytes), is_digit) == 8) {
      const auto day = parse_date(rest_.substr(0, kDateBytes), "YYYY-MM-DD");
      if (!day) fail(Fault::usage, "there is no day {}", rest_.substr(0, kDateBytes));
      rest_.remove_prefix(kDateBytes);
      return {static_cast<Number>(sys_days(*day).time_since_epoch().count()), true};
    }
    return {number()};
  }

  Number named() {
    const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_lower));
    if (name == "pi" || name == "e") {
      take(name);
      return name == "e" ? std::numbers::e_v<Number> : std::numbers::pi_v<Number>;
    }
    if (!trim(rest_.substr(name.size())).starts_with('(')) refuse();
    take(name);
    take("(");
    ++calls_;
    std::vector<Number> all = {sum().plain()};
    while (take(",")) all.push_back(sum().plain());
    --calls_;
    if (!take(")")) refuse();
    return applied(name, all);
  }

  std::size_t digits_at(std::size_t at) const {
    if (at >= rest_.size()) return 0;
    return std::min(rest_.find_first_not_of("0123456789", at), rest_.size()) - at;
  }

  Number number() {
    std::string digits;
    const auto keep = [&](std::size_t count) {
      digits += rest_.substr(0, count);
      rest_.remove_prefix(count);
    };
    keep(digits_at(0));
    // Between a function's brackets a comma parts its numbers.
    while (calls_ == 0 && !digits.empty() && rest_.starts_with(',') && digits_at(1) == 3) {
      rest_.remove_prefix(1);
      keep(3);
    }
    if (rest_.starts_with('.') && digits_at(1) > 0) keep(1 + digits_at(1));
    if (digits.empty()) refuse();
    const std::size_t mark = rest_.starts_with("e-") || rest_.starts_with("e+") ? 2 : 1;
    if (rest_.starts_with('e') && digits_at(mark) > 0) keep(mark + digits_at(mark));
    return std::strtold(digits.c_str(), nullptr);
  }

  std::string_view rest_;
  int depth_ = 0;
  int calls_ = 0;
};

}  // namespace

std::string day_text(Date day) {
  return format_moment(std::chrono::local_days(day), "dddd YYYY-MM-DD");
}

std::string calculated(std::string_view expression) {
  if (expression.size() > kMaxBytes) {
    fail(Fault::limit, "the expression is longer than {} bytes", kMaxBytes);
  }
  const std::string lower = ascii_lower(expression);
  const Operand value = Parser(lower).all();
  if (!std::isfinite(value.number)) fail(Fault::usage, "the result is too large, or no number");
  if (!value.is_day) return number_text(value.number);
  if (value.number < sys_days(DateRange::kEarliest).time_since_epoch().count() ||
      value.number > sys_days(DateRange::kLatest).time_since_epoch().count()) {
    fail(Fault::usage, "that day is outside the calendar");
  }
  return day_text(sys_days(std::chrono::days(std::llround(std::floor(value.number)))));
}

}  // namespace ibid
