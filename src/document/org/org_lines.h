#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/document.h"

// What one line of Org can be. Results point into the line.
namespace ibid {

// `#+name: value` or, in a drawer, `:name: value`.
struct OrgField {
  std::string_view name;
  std::string_view value;
};
std::optional<OrgField> org_field(std::string_view line, std::string_view sign);

// The usual words for the states of tasks, and those that the file declares with `#+TODO:`.
using OrgStates = std::unordered_map<std::string_view, Task::State>;
OrgStates org_states(const Document& document);

// `** TODO [#A] Title :tag:other:`
struct OrgHeadline {
  std::size_t depth = 0;
  std::string_view text;  // All but the stars.
  std::string_view state;
  std::string_view priority;
  std::string_view title;
  std::string_view tags;
};
std::optional<OrgHeadline> org_headline(std::string_view line, const OrgStates& states);

// The words of a value, parted by spaces or `others`. One in double quotes may hold them.
std::vector<std::string_view> org_words(std::string_view value, std::string_view others = "");

// Whether it is the line of SCHEDULED, DEADLINE or CLOSED below a headline.
bool is_org_planning(std::string_view line);
void take_org_planning(std::string_view line, Task& task);

}  // namespace ibid
