#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "retrieval/span.h"

// Tasks in a sentence. None of this needs a model.
namespace ibid {

inline constexpr std::string_view kAddTask = "add_task";

// The arguments of kAddTask, as JSON text, if the message asks for one task: "remind me to ...",
// "/todo ...", "add a task ...". That call always shows its card.
std::optional<std::string> todo_arguments(std::string_view message);

// A few things that the user says they must do, or that the answer says are still to be done, each
// worded to follow "/todo ". Usually none. What is a task in a cited note already is left out.
std::vector<std::string> suggested_tasks(std::string_view question, std::string_view answer,
                                         std::span<const Span> cited);

}  // namespace ibid
