#pragma once

#include <chrono>

#include "document/document.h"

namespace ibid {

// Adds the tasks of a Markdown document whose blocks and markup are complete.
void read_tasks(Document& document);

// Gives the task the fields that its readable text holds, and the rest as its text.
void describe_task(Task& task, std::string_view text);

// One field of a task as it is written, such as `📅 2026-03-03` or `[priority:: high]`.
struct TaskField {
  std::string name;  // Dataview's, in lower case: "due", "repeat". That of ⏰ is "time".
  Range range;
  Range value;  // With the time that follows a date. Empty if the sign says it all.
};

// In the order of the text. Not for a canvas.
std::vector<TaskField> fields_of(const Document& document, const Task& task);

// The time of day at which it is due or scheduled: after ⏰, beside that date, or else a
// "08:30" among its words.
std::optional<std::chrono::minutes> time_of(const Document& document, const Task& task);

struct WrittenTime {
  std::chrono::minutes time;
  std::size_t start = 0;
  std::size_t end = 0;
};

// The first time such as 8:30 or 18:00.
std::optional<WrittenTime> find_time(std::string_view text);

}  // namespace ibid
