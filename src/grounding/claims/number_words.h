#pragma once

#include <string_view>

#include "grounding/claims/values.h"

// The words for numbers and units. Each takes a folded word, and gives 0 or null for any other.
namespace ibid::claims {

struct UnitOfMeasure {
  Measure measure;
  double size;  // In the measure's base unit.
  std::string_view names;
};

inline constexpr double kDay = 86'400;
inline constexpr double kYear = 365.25 * kDay;

const UnitOfMeasure* unit_named(std::string_view name);
int cardinal_named(std::string_view word);
int ordinal_named(std::string_view word);
int foreign_cardinal_named(std::string_view word);
// "Dozen", "million".
double scale_named(std::string_view word);
// From Monday, 1.
int weekday_named(std::string_view word);
// Which of the groups, from 1, has the word. Commas part the groups, and spaces their words.
int group_of(std::string_view word, std::string_view groups);

}  // namespace ibid::claims
