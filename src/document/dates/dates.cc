#include "document/dates/dates.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/format.h"
#include "base/text.h"

namespace ibid {
namespace {

// English, German, French, Spanish, Portuguese and Italian, as fold() gives them.
constexpr std::array<std::string_view, 12> kMonthNames = {
    "january jan januar janvier enero janeiro gennaio",
    "february feb februar fevrier febrero fevereiro febbraio",
    "march mar marz mars marzo marco",
    "april apr avril abril aprile",
    "may mai mayo maio maggio",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet julio julho luglio",
    "august aug aout agosto",
    "september sep sept septembre septiembre setembro settembre",
    "october oct oktober octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember decembre diciembre dezembro dicembre"};
constexpr std::size_t kLongestMonth = 10;

bool is_letter(char c) { return is_lower(c) || is_upper(c) || !is_ascii(c); }

std::optional<Date> make_date(int year, int month, int day) {
  if (year < 1000 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const Date date = std::chrono::year(year) / month / day;
  return date.ok() ? std::optional(date) : std::nullopt;
}

struct Cursor {
  std::string_view text;
  std::size_t at = 0;

  char peek() const { return at < text.size() ? text[at] : '\0'; }

  bool take(std::string_view expected) {
    if (!text.substr(at).starts_with(expected)) return false;
    at += expected.size();
    return true;
  }

  // -1 if there are too few digits.
  int number(std::size_t fewest, std::size_t most) {
    const std::size_t start = at;
    int value = 0;
    while (at - start < most && is_digit(peek())) value = value * 10 + (text[at++] - '0');
    return at - start >= fewest ? value : -1;
  }

  std::string_view word() {
    const std::size_t start = at;
    while (is_letter(peek())) ++at;
    return text.substr(start, at - start);
  }

  void skip_ordinal() { take("st") || take("nd") || take("rd") || take("th") || take("er"); }

  // What stands between the words of a date, which a line may wrap.
  bool gap() {
    const std::size_t start = at;
    take(".") || take("-");
    take(",");
    while (is_space(peek())) ++at;
    take("\u00A0") || take("of ") || take("de ");
    return at > start;
  }
};

std::optional<Date> after_year(Cursor& in, int year) {
  if (in.take("年") || in.take("년 ")) {
    const int month = in.number(1, 2);
    if (!in.take("月") && !in.take("월 ")) return std::nullopt;
    const int day = in.number(1, 2);
    in.take("日") || in.take("일");
    return make_date(year, month, day);
  }
  const char separator = in.peek();
  if (!std::string_view("-/._").contains(separator)) return std::nullopt;
  ++in.at;
  const int month = in.number(1, 2);
  if (!in.take({&separator, 1})) return std::nullopt;
  return make_date(year, month, in.number(1, 2));
}

std::optional<Date> all_in_digits(Cursor& in, int first) {
  const char separator = in.peek();
  if (!std::string_view("-/.").contains(separator)) return std::nullopt;
  ++in.at;
  const int second = in.number(1, 2);
  if (!in.take({&separator, 1})) return std::nullopt;
  const int year = in.number(4, 4);
  // The bounds keep out versions such as 10.0.1904 and 6.14.7601.
  if (year < 1900 || year > 2100) return std::nullopt;
  if (first != second && std::max(first, second) <= 12) return std::nullopt;
  return make_date(year, std::min(first, second), std::max(first, second));
}

std::optional<Date> month_after_day(Cursor& in, int day) {
  in.skip_ordinal();
  if (!in.gap()) return std::nullopt;
  const std::string_view month = in.word();
  if (!in.gap()) return std::nullopt;
  const int year = in.number(4, 4);
  return year < 0 ? std::nullopt : make_date(year, month_named(month), day);
}

// Moves `start` from the day back to the month.
std::optional<Date> month_before_day(Cursor& in, int day, std::size_t& start) {
  in.skip_ordinal();
  const int year = in.gap() ? in.number(4, 4) : -1;
  if (year < 0) return std::nullopt;
  while (start > 0 && is_space(in.text[start - 1])) --start;
  if (start > 0 && in.text[start - 1] == '.') --start;
  const std::size_t end = start;
  while (start > 0 && is_alnum(in.text[start - 1])) --start;
  return make_date(year, month_named(in.text.substr(start, end - start)), day);
}

}  // namespace

int month_named(std::string_view word) {
  static const auto months = [] {
    std::unordered_map<std::string_view, int> all;
    for (int month = 1; const std::string_view names : kMonthNames) {
      for (const std::string_view name : split(names, ' ')) all.emplace(name, month);
      ++month;
    }
    return all;
  }();
  if (word.size() > kLongestMonth) return 0;
  const auto found = months.find(fold(word));
  return found == months.end() ? 0 : found->second;
}

std::string_view month_name(int month) {
  const std::string_view names = kMonthNames.at(month - 1);
  return names.substr(0, names.find(' '));
}

std::optional<WrittenDate> date_at(std::string_view text, std::size_t digit) {
  if (digit > 0 && is_alnum(text[digit - 1])) return std::nullopt;
  if (digit > 1 && text[digit - 1] == '.' && is_digit(text[digit - 2])) return std::nullopt;
  Cursor in{text, digit};
  const int first = in.number(1, 4);
  const std::size_t after_first = in.at;
  std::size_t start = digit;
  std::optional<Date> date;
  if (after_first - digit == 4) {
    date = after_year(in, first);
  } else if (first >= 1 && first <= 31) {
    date = all_in_digits(in, first);
    if (!date) in.at = after_first, date = month_after_day(in, first);
    if (!date) in.at = after_first, date = month_before_day(in, first, start);
  }
  if (!date || (is_digit(in.peek()) && is_digit(text[in.at - 1]))) return std::nullopt;
  return WrittenDate{*date, start, in.at};
}

std::optional<WrittenDate> find_date(std::string_view text, std::size_t from) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (!is_digit(text[at])) continue;
    if (const auto found = date_at(text, at)) return found;
  }
  return std::nullopt;
}

std::optional<Date> parse_date(std::string_view text, std::string_view format) {
  Cursor in{text};
  int year = 0;
  int month = 0;
  int day = 0;
  while (!format.empty()) {
    const char token = format.front();
    std::size_t length = std::min(format.find_first_not_of(token), format.size());
    if (token == '[' && format.contains(']')) {
      length = format.find(']') + 1;
      if (!in.take(format.substr(1, length - 2))) return std::nullopt;
    } else if (token == 'Y') {
      year = length == 2 ? 2000 + in.number(2, 2) : in.number(4, 4);
    } else if (token == 'M') {
      // A name in another language leaves the month that a number gave.
      const int read = length > 2 ? month_named(in.word()) : in.number(length, 2);
      if (read != 0) month = read;
    } else if (token == 'D' && length <= 2) {
      day = in.number(length, 2);
    } else if (token == 'd' && length >= 2) {
      in.word();
    } else if (token == 'o') {
      in.skip_ordinal();
    } else if (std::string_view("DdEeQWwGgHhms").contains(token)) {
      if (in.number(1, std::max<std::size_t>(length, 2)) < 0) return std::nullopt;
    } else if (!in.take(format.substr(0, length))) {
      return std::nullopt;
    }
    format.remove_prefix(length);
  }
  return in.at == text.size() ? make_date(year, month, day) : std::nullopt;
}

std::string date_text(Date date) {
  return formatted("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                   unsigned{date.day()});
}

}  // namespace ibid
