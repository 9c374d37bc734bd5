#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "document/dates/date_range.h"
#include "insight/queries/tables.h"

// Comparing and adding up what notes have as text: cells and the values of properties.
namespace ibid {

enum class Sign : std::uint8_t {
  equal,
  exactly,  // The same text, whatever else it may mean.
  unequal,
  less,
  at_most,
  more,
  at_least,
  contains,
  starts,
};
// For "=", "==", "!=", "<", "<=", ">" and ">=".
std::optional<Sign> sign_named(std::string_view symbol);
// Whether a value that compares so with the wanted one passes.
bool is_met(Sign sign, std::partial_ordering order);

// If all of the text is a date: "2026-03", "last week", "next 7 days", "today + 3 days". With
// `ahead`, "March" and "Friday" are the next ones.
std::optional<DateRange> days_named(std::string_view text, Date today, bool ahead = false);
// If the value starts with a whole date.
std::optional<Date> day_in(std::string_view value);
// "3/4/2026", which is no day for day_in().
bool is_unsure_day(std::string_view value);
// "Ann" for "[[Ann]]" and "[[Ann|her]]".
std::string_view unlinked(std::string_view value);

// Compares as dates if both sides are dates, else as numbers, else as text in any letter case.
class ValueTest {
 public:
  // `as_text` keeps "1.10" from being equal to "1.1", and "today" from being a day.
  ValueTest(Sign sign, std::string_view wanted, Date today, bool as_text = false,
            bool ahead = false);

  bool is_of_days() const { return days_.has_value(); }
  bool is_of_number() const { return amount_.has_value(); }
  bool passes(std::string_view value, bool decimal_comma = false) const;

 private:
  Sign sign_;
  std::string folded_;
  std::optional<DateRange> days_;
  std::optional<Amount> amount_;
};

struct NumberTally {
  void add(std::string_view value, bool decimal_comma);

  std::size_t count = 0;
  std::size_t left_out = 0;  // Values that have no one number.
  long double sum = 0;
  long double least = 0;
  long double most = 0;
  std::set<std::string> units;
};

// With up to 15 digits, so that 0.1 + 0.2 is 0.3.
std::string number_text(long double number);

}  // namespace ibid
