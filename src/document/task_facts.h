#pragma once

#include <string_view>

#include "document/document.h"

// A task is a FactKind::date: its name is the day when it is due, and its value its standing.
namespace ibid {

inline constexpr std::string_view kNeverDue = "undated";  // Sorts after all days.
inline constexpr std::string_view kOpenTask = "open";
inline constexpr std::string_view kDoneTask = "done";

// A task with no deadline is due when it is scheduled, as those of Logseq and Org mostly are.
inline std::optional<Date> due_day(const Task& task) {
  return task.due ? task.due : task.scheduled;
}

// Empty for one that is cancelled, or is only a template's empty box.
inline std::string_view standing_of(const Task& task) {
  if (task.text.empty() || task.state == Task::State::cancelled) return {};
  return task.state == Task::State::done ? kDoneTask : kOpenTask;
}

}  // namespace ibid
