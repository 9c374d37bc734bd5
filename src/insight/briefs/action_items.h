#pragma once

#include <string>
#include <vector>

#include "document/document.h"

namespace ibid {

// Something to be done that is not written as a task.
struct ActionItem {
  Range range;
  std::string words;
  bool is_list_item = false;  // A box in front of it makes it one.
};

// Of a Markdown note, in its order; at most 20.
std::vector<ActionItem> action_items(const Document& note);

}  // namespace ibid
