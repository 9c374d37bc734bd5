#pragma once

#include <span>
#include <string>
#include <vector>

#include "llm/model.h"

namespace ibid {

// Made-up requests like this message, each followed by the call that it wants, for these tools. A
// model that is held to JSON learns more from them than from any description.
std::vector<Message> worked_examples(std::string_view message, std::span<const std::string> tools);

}  // namespace ibid
