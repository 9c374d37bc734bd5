#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "document/dates/dates.h"
#include "document/scanning.h"
#include "grounding/claims/lexicon.h"
#include "grounding/claims/number_words.h"
#include "grounding/claims/values.h"

namespace ibid::claims {
namespace {

double parsed(std::string_view digits) {
  double number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

class Reader {
 public:
  Reader(std::string_view text, std::span<const Token> tokens, std::size_t at, bool english)
      : text_(text), tokens_(tokens), at_(at), english_(english) {}

  std::optional<ReadValue> read() {
    const Value::Bound bound = take_bound();
    const std::size_t start = at_;
    for (const auto attempt : {&Reader::whole_date, &Reader::part_of_date, &Reader::time_of_day,
                               &Reader::fraction, &Reader::amount, &Reader::period}) {
      at_ = start;
      value_ = {.bound = bound};
      if (at_ < tokens_.size() && (this->*attempt)()) return ReadValue{value_, at_};
    }
    return std::nullopt;
  }

 private:
  const Token& token(std::size_t ahead = 0) const {
    static const Token none{Token::Kind::mark};
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : none;
  }
  std::string_view word(std::size_t ahead = 0) const { return token(ahead).folded; }

  // Any of the phrases, which commas part.
  bool take(std::string_view phrases) {
    if (word().empty() || !phrases.contains(word())) return false;
    for (const std::string_view phrase : split(phrases, ',')) {
      const std::vector<std::string_view> words = split(phrase, ' ');
      std::size_t same = 0;
      while (same < words.size() && words[same] == word(same)) ++same;
      if (same == words.size()) return at_ += same, true;
    }
    return false;
  }

  bool take_ordinal_ending() { return token().attached && take("st,nd,rd,th,er"); }

  std::optional<int> take_integer(int least, int most) {
    if (word().empty() || !std::ranges::all_of(word(), is_digit)) return std::nullopt;
    const double number = parsed(word());
    if (number < least || number > most) return std::nullopt;
    return ++at_, static_cast<int>(number);
  }

  Value::Bound take_bound() {
    if (take("no more than,not more than,less than,fewer than,just under,at most,up to,under,below,"
             "<,≤,weniger als,moins de,menos de,меньше,менее")) {
      return Value::Bound::below;
    }
    if (take("no less than,no fewer than,not less than,more than,greater than,just over,at least,"
             "in excess of,upwards of,over,above,exceeding,exceeds,exceeded,>,≥,mehr als,plus de,"
             "mas de,больше,более")) {
      return Value::Bound::above;
    }
    const bool about = take(
        "about,around,roughly,approximately,approx .,nearly,almost,some,close to,circa,~,≈,etwa,"
        "rund,environ,cerca de,около,примерно,约,約");
    return about ? Value::Bound::about : Value::Bound::exact;
  }

  bool whole_date() {
    const std::size_t first = token().kind == Token::Kind::digits ? 0 : word(1) == "." ? 2 : 1;
    if (token(first).kind != Token::Kind::digits) return false;
    const auto offset = [&](const Token& one) -> std::size_t {
      return one.text.data() - text_.data();
    };
    const auto found = date_at(text_, offset(token(first)));
    if (!found || found->start != offset(token())) return first == 0 && date_in_either_order();
    value_.year = int{found->date.year()};
    value_.month = static_cast<int>(unsigned{found->date.month()});
    value_.day = static_cast<int>(unsigned{found->date.day()});
    while (at_ < tokens_.size() && offset(token()) < found->end) ++at_;
    return true;
  }

  bool date_in_either_order() {
    std::vector<std::string_view> parts = split(word(), '.');
    const bool slashes = word(1) == "/" && word(3) == "/";
    if (slashes) parts = {word(), word(2), word(4)};
    if (parts.size() != 3 || parts[2].size() != 4 || parts[0].size() > 2 || parts[1].size() > 2)
      return false;
    value_.day = static_cast<int>(parsed(parts[0]));
    value_.month = static_cast<int>(parsed(parts[1]));
    value_.year = static_cast<int>(parsed(parts[2]));
    value_.day_or_month = slashes;
    at_ += slashes ? 5 : 1;
    return value_.day >= 1 && value_.month >= 1 && std::max(value_.day, value_.month) <= 12;
  }

  // "3 March", "March 3rd", "March 2026", "March", "3月3日", "Tuesday", "1990s".
  bool part_of_date() {
    value_.weekday = weekday_named(word());
    if (value_.weekday != 0) return ++at_, true;
    if (word(1) == "月") {
      value_.month = take_integer(1, 12).value_or(0);
      if (take("月") && word(1) == "日") value_.day = take_integer(1, 31).value_or(0), take("日");
      return value_.month != 0;
    }
    if (word().ends_with('0') && word(1) == "s" && token(1).attached) {
      const bool is_short = at_ > 0 && word().size() == 2 &&
                            is_one_of(tokens_[at_ - 1].folded, "the and ' early late");
      value_.year =
          is_short ? 1900 + take_integer(20, 90).value_or(0) : take_integer(1000, 2100).value_or(0);
      value_.more_years = value_.year % 100 == 0 ? 99 : 9;
      return take("s");
    }
    if (const auto day = take_integer(1, 31)) {
      value_.day = *day;
      take_ordinal_ending();
      if (!english_) take(".");
      take("of,de");
    }
    const Token& name = token();
    const bool opens = at_ == 0;
    const bool follows_name = !opens && tokens_[at_ - 1].capital && at_ > 1;
    if (name.kind != Token::Kind::word || (english_ && !name.capital)) return false;
    value_.month = month_named(name.text);
    if (value_.month == 0) return false;
    ++at_;
    if (is_one_of(name.folded, "jan feb mar apr jun jul aug sep sept oct nov dec") &&
        word() == "." && !word(1).empty() && is_digit(word(1)[0]))
      ++at_;
    if (value_.day == 0 && unit_named(word(1)) == nullptr) {
      value_.day = take_integer(1, 31).value_or(0);
      if (value_.day != 0) take_ordinal_ending();
    }
    const std::size_t before_year = at_;
    if (!take("of,de") && word() == ",") ++at_;
    value_.year = take_integer(1000, 2100).value_or(0);
    if (value_.year == 0) at_ = before_year;
    if (value_.day != 0 || value_.year != 0) return true;
    // Alone it may be a person, a planet or a verb.
    const bool ambiguous = name.text.size() <= 3 || is_one_of(name.folded, "mars marco sept");
    return !follows_name && !token().capital && (!ambiguous || (name.text == "May" && !opens));
  }

  bool time_of_day() {
    value_.measure = Measure::clock;
    if (take("noon,midday")) return value_.number = 12, true;
    if (take("midnight")) return true;
    if (token().kind != Token::Kind::digits) return false;
    const std::vector<std::string_view> parts = split(word(), ':');
    if (parts.size() > 3 || (parts.size() > 1 && parts[1].size() != 2)) return false;
    ++at_;
    const double hours = parsed(parts[0]);
    value_.number = hours + (parts.size() > 1 ? parsed(parts[1]) / 60 : 0);
    if (parts.size() == 3) {
      value_.number = (value_.number * 3600) + parsed(parts[2]);
      value_.measure = Measure::duration;
      return true;
    }
    const bool late = take("pm,p . m .,p . m,in the afternoon,in the evening");
    if (late || take("am,a . m .,a . m,in the morning")) {
      value_.number = std::fmod(value_.number, 12) + (late ? 12 : 0);
      return hours <= 24 && (english_ || parts.size() > 1);
    }
    if (hours < 12 && !parts[0].starts_with('0')) value_.or_else = value_.number + 12;
    return take("o ' clock,uhr,時,点") || parts.size() > 1;
  }

  // "Half", "a fifth", "two thirds of", "half an hour", "a quarter of a million".
  bool fraction() {
    if (take("one in every,one in,1 in,one out of")) {
      if ((!digits() && !number_in_words()) || value_.number < 2 || value_.number > 100)
        return false;
      value_ = {.number = 1 / value_.number,
                .step = 0.01,
                .measure = Measure::share,
                .bound = Value::Bound::about};
      return true;
    }
    const int count = take("a") ? 1 : cardinal_named(word());
    if (cardinal_named(word()) != 0) ++at_, take("-");
    std::string_view name = word();
    if (count > 1 && name.ends_with('s')) name.remove_suffix(1);
    const int parts = name == "half" ? 2 : name == "quarter" ? 4 : ordinal_named(name);
    if (parts < 2 || name == "second" || count >= parts || (count == 0 && parts != 2)) return false;
    ++at_;
    value_.number = std::max(count, 1) / static_cast<double>(parts);
    value_.step = value_.number / 10;
    const std::size_t end = at_;
    take("of a,of an,a,an,-");
    const bool scaled = take_scales();
    if (take_unit() || scaled) return true;
    at_ = end;
    value_.measure = Measure::share;
    value_.loose = count <= 1;
    if (value_.bound == Value::Bound::exact) value_.bound = Value::Bound::about;
    // "A third attempt" is no fraction.
    return count != 1 || token().kind != Token::Kind::word || is_one_of(word(), "more less") ||
           class_of_word(word(), english_) != WordClass::content;
  }

  bool digits() {
    if (token().kind != Token::Kind::digits) return false;
    std::string plain(word());
    const std::size_t last = plain.find_last_of(".,");
    if (last != std::string::npos) {
      const char mark = plain[last];
      const bool repeated = plain.find(mark) != last;
      const bool may_group = plain.size() - last == 4 && plain[0] != '0' &&
                             plain.find_first_of(".,") <= 3 &&
                             !plain.contains(mark == ',' ? '.' : ',');
      if (repeated && !may_group) return false;  // A version or an address.
      const std::size_t decimals = plain.size() - last - 1;
      std::erase_if(plain, [](char c) { return !is_digit(c); });
      const double fine = std::pow(10.0, -static_cast<double>(decimals));
      const bool groups = may_group && (repeated || mark == ',');
      value_.number = parsed(plain) * (groups ? 1 : fine);
      if (may_group && !repeated && !english_) value_.or_else = parsed(plain) * (groups ? fine : 1);
      if (!groups) return value_.step = fine, ++at_, true;
    }
    value_.number = parsed(plain);
    const std::size_t zeros =
        plain.size() - 1 - std::min(plain.find_last_not_of('0'), plain.size() - 1);
    value_.step = std::pow(10.0, static_cast<double>(zeros));
    return ++at_, true;
  }

  bool number_in_words() {
    if (take("zero")) return value_.loose = true;
    if (const int times = group_of(
            word(), "once single,twice double doubled doubling both pair,triple tripled")) {
      return value_.number = times, ++at_, value_.loose = true;
    }
    if (const int roman = group_of(token().text, "-,II,III,IV,-,VI,VII,VIII,IX");
        roman > 1 && word() != "-") {
      return value_.number = roman, ++at_, value_.ordinal = value_.loose = true;
    }
    if (word() == "a" && scale_named(word(1)) != 0) return value_.number = 1, ++at_, true;
    int number = cardinal_named(word());
    if (number == 0 && !english_) return other_number_in_words();
    if (number != 0) ++at_;
    if (number == 0 || number >= 20) {
      const std::size_t dash = number != 0 && word() == "-" ? 1 : 0;
      const int ordinal = ordinal_named(word(dash));
      const int ones = ordinal != 0 ? ordinal : cardinal_named(word(dash));
      if (ones != 0 && (number == 0 || (ones < 10 && word(dash) != "second") || ones == 2)) {
        number += ones;
        at_ += dash + 1;
        value_.ordinal = ordinal != 0;
      }
    }
    value_.number = number;
    value_.step = number % 10 == 0 ? 10 : 1;
    value_.loose = number == 1 || (value_.ordinal && number <= 3);
    return number != 0;
  }

  bool other_number_in_words() {
    const bool han = word().starts_with('\xE4') || word().starts_with('\xE5');
    for (int next = 0; (next = foreign_cardinal_named(word())) != 0;) {
      value_.number = next == 10 && value_.number != 0 ? value_.number * 10 : value_.number + next;
      ++at_;
      if (!han) break;
    }
    value_.loose = han;  // These characters are in many words.
    return value_.number != 0;
  }

  bool take_scales() {
    const std::size_t start = at_;
    for (double scale = 0; (scale = scale_named(word())) != 0;) {
      value_.number *= scale;
      value_.step *= scale;
      ++at_;
      // "Two hundred and five".
      const std::size_t link = word() == "and" ? 1 : 0;
      if (scale > 1e3 || cardinal_named(word(link)) == 0) continue;
      Reader rest(text_, tokens_, at_ + link, english_);
      rest.number_in_words();
      if (scale == 1e3 && rest.word() == "hundred") rest.take_scales();
      value_.number += rest.value_.number;
      value_.step = rest.value_.step;
      at_ = rest.at_;
    }
    return at_ > start;
  }

  bool take_unit() {
    const std::size_t start = at_;
    if (token().attached) take("-");
    take("more,further,additional,extra,full,whole,us,working,business,consecutive");
    const bool square = take("square,sq .,sq");
    const bool degrees = take("°,degrees,degree");
    std::string name = degrees && word().size() == 1 ? "°" + token().folded : token().folded;
    if (take("per cent,percentage points,percentage point")) {
      name = "%";
    } else if (!is_ascii(name[0]) && unit_named(name + token(1).folded) != nullptr &&
               !word(1).empty()) {
      name += word(1);
      at_ += 2;
    } else {
      ++at_;
    }
    const UnitOfMeasure* const unit = unit_named(name);
    // "5 M" and "1 L" are labels as often as not.
    if (unit == nullptr || (name.size() == 1 && tokens_[at_ - 1].capital))
      return at_ = start, false;
    value_.measure = square ? Measure::area : unit->measure;
    value_.unit = square ? unit->size * unit->size : unit->size;
    return true;
  }

  bool amount() {
    const UnitOfMeasure* currency =
        token(1).kind == Token::Kind::digits ? unit_named(word()) : nullptr;
    if (currency != nullptr && (currency->measure <= Measure::cents || word().size() > 3))
      currency = nullptr;
    if (currency != nullptr) ++at_;
    const bool dash =
        (word() == "-" || word() == "−") && !token().attached && token(1).attached && at_ > 0;
    const bool negative = dash ? (++at_, true) : take("minus");
    const std::string_view written = word();
    const bool in_digits = digits();
    if (!in_digits && (dash || !number_in_words())) return false;
    if (negative) value_.number = -value_.number;
    if (value_.ordinal || (in_digits && take_ordinal_ending())) return value_.ordinal = true;
    if (take("and a half")) value_.number += 0.5, value_.step = 0.1;
    if (token().attached && (word() == "k" || (currency != nullptr && is_one_of(word(), "m b")))) {
      const double scale = word() == "k" ? 1e3 : word() == "m" ? 1e6 : 1e9;
      value_.number *= scale;
      value_.step *= scale;
      ++at_;
    }
    if (word() == "-" && scale_named(word(1)) != 0) ++at_;
    const bool scaled = take_scales();
    if (currency != nullptr) return value_.measure = currency->measure, true;
    // "Once a week" is two values.
    if (take_unit()) {
      add_smaller_units();
      value_.loose = value_.loose && value_.number == 1 && value_.unit == kDay;
    } else if (scaled) {
      value_.loose = false;
    } else if (in_digits && written.size() == 4 && value_.number >= 1000 && value_.number <= 2100) {
      value_.year = static_cast<int>(value_.number);
    }
    if (take("+,or more")) value_.bound = Value::Bound::above;
    if (take("or less,or fewer")) value_.bound = Value::Bound::below;
    if (take("or so")) value_.bound = Value::Bound::about;
    return true;
  }

  // "1 hour, 58 minutes and 41 seconds", "an hour and a half".
  void add_smaller_units() {
    if (take("and a half")) value_.number += 0.5, value_.step = 0.1;
    if (value_.measure != Measure::duration && value_.measure != Measure::length) return;
    Reader rest(text_, tokens_, at_ + (word() == "," ? 1 : 0), english_);
    rest.take("and");
    if (!rest.digits() && !rest.number_in_words()) return;
    if (!rest.take_unit() || rest.value_.measure != value_.measure) return;
    const double ratio = rest.value_.unit / value_.unit;
    if (rest.value_.number * ratio >= 1 || ratio >= 1) return;
    rest.add_smaller_units();
    value_.number += rest.value_.number * ratio;
    value_.step = rest.value_.step * ratio;
    at_ = rest.at_;
  }

  // "A day", "per hour", "monthly".
  bool period() {
    value_.number = 1;
    value_.loose = true;
    constexpr std::array<std::string_view, 6> kPeriods = {"",     "hour",  "day",
                                                          "week", "month", "year"};
    if (const int one =
            group_of(word(), "hourly,daily nightly,weekly,monthly,yearly annual annually")) {
      value_.measure = Measure::duration;
      value_.unit = unit_named(kPeriods.at(one))->size;
      return ++at_, true;
    }
    if (!take("a,an,per,each,every") || word().size() < 3) return false;
    const bool is_ordinal = word() == "second" && token(1).kind == Token::Kind::word &&
                            class_of_word(word(1), english_) == WordClass::content;
    if (is_ordinal || !take_unit()) return false;
    add_smaller_units();
    return true;
  }

  std::string_view text_;
  std::span<const Token> tokens_;
  std::size_t at_;
  bool english_;
  Value value_;
};

}  // namespace

std::optional<ReadValue> value_at(std::string_view text, std::span<const Token> tokens,
                                  std::size_t at, bool english) {
  return Reader(text, tokens, at, english).read();
}

}  // namespace ibid::claims
