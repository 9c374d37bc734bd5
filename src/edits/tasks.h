#pragma once

#include "edits/tasks_style.h"
#include "vault/splice.h"

// Adding and changing tasks in Markdown, HTML and Org. What is written is read again, and an Error
// is thrown rather than leave a task that reads as anything else.
namespace ibid {

struct NewTask {
  std::string words;  // One line of the note's own markup; plain text for a page.
  std::optional<When> when;
  Task::Priority priority = Task::Priority::normal;
};

// Under a heading such as "Tasks", where it fills an empty box, or else at the end of the note.
Splice task_added(const Document& note, const NewTask& task, TaskStyle style, Date today);

struct TaskChange {
  std::optional<Task::State> state;
  std::optional<When> when;  // Without a time, the task keeps the one it has.
  bool undated = false;
  std::optional<Task::Priority> priority;
  std::optional<std::string> words;
};

struct ChangedTask {
  Splice splice;
  std::optional<Date> next;  // When a repeating task that was finished comes again.
};

// `task` counts among the note's tasks.
ChangedTask task_changed(const Document& note, std::size_t task, const TaskChange& change,
                         const TaskStyle& style, Date today);

// The day on which it is due, or else scheduled, with its time.
std::optional<When> when_of(const Document& note, const Task& task);

}  // namespace ibid
