#pragma once

#include <functional>

#include "edits/tasks.h"
#include "tools/tool.h"

// Where tasks and captures go, and which tasks there are.
namespace ibid {

// A note that may have yet to be made.
struct ReceivingNote {
  std::string path;
  std::optional<std::string> first_text;  // Set if it does not exist.
};

ReceivingNote daily_destination(const Draft& draft, Date day);
// By "inbox" (or nothing), "daily", "open", or a note's name. A path with an extension may be new.
ReceivingNote destination_named(const ToolContext& context, std::string_view name);

void add_to(Draft& draft, const ReceivingNote& place,
            const std::function<Splice(const Document&)>& addition);

// The snapshot's notes with tasks of that standing (see task_facts.h), in rising order.
std::vector<std::uint32_t> notes_with_tasks(const Snapshot& snapshot, std::string_view standing);

// By the vault's settings, then a sample of its tasks, then those of this note.
class TaskHabits {
 public:
  explicit TaskHabits(VaultAccess& vault);
  const TaskStyle& in_vault() const { return style_; }
  TaskStyle in(const Document& note) const;

 private:
  TaskStyle style_;
};

std::chrono::sys_seconds present_moment();
// One line. Throws Fault::limit for words that are too long for a task.
std::string task_words(std::string_view text);
std::optional<Task::Priority> priority_named(std::string_view name);
inline constexpr std::string_view kPriorityChoices = "highest|high|medium|normal|low|lowest";

Tool add_task_tool();
Tool update_task_tool();

}  // namespace ibid
