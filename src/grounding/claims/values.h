#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "grounding/claims/tokens.h"

// Numbers with their units, times of day and dates, however they are spelled.
namespace ibid::claims {

enum class Measure : std::uint8_t {
  none,
  duration,
  clock,  // Hours since midnight.
  length,
  area,
  volume,
  mass,
  temperature,
  data,
  power,
  share,
  cents,  // Of any currency. The currencies follow.
  dollars,
  euros,
  sterling,
  yen,
  roubles,
  francs,
  rupees,
};

struct Value {
  enum class Bound : std::uint8_t { exact, about, above, below };

  double number = 0;
  std::optional<double> or_else;  // "1.284" may be 1284, and "3:30" may be 15:30.
  double step = 1;                // What its last significant digit counts.
  Measure measure = Measure::none;
  double unit = 1;  // In the measure's base unit.
  Bound bound = Bound::exact;
  bool ordinal = false;
  bool loose = false;  // "One", "a day", "first": often a manner of speaking.

  // A date has at least one of these, and 0 for what it does not say. A year alone is a number too.
  int year = 0;
  int month = 0;
  int day = 0;
  int weekday = 0;            // From Monday, 1.
  int more_years = 0;         // 9 for a decade.
  bool day_or_month = false;  // 01/02/2026.

  bool is_date() const { return year != 0 || month != 0 || weekday != 0; }
};

struct ReadValue {
  Value value;
  std::size_t end;  // The token after it.
};

// The value that starts at that token, a word such as "about" or "at least" included. The tokens
// point into `text`.
std::optional<ReadValue> value_at(std::string_view text, std::span<const Token> tokens,
                                  std::size_t at, bool english);

// In "5 to 10 km", "3-5 March" and "1914-18", each end takes what the other says for both.
void complete_range(Value& from, Value& to);

// Whether `claimed` is a true way to put `said`: the same, converted, or honestly rounded. A year
// that `said` leaves out is not held against it.
bool follows_from(const Value& claimed, const Value& said);

// Whether one could stand in the other's place.
bool are_comparable(const Value& a, const Value& b);

}  // namespace ibid::claims
