#pragma once

#include <array>
#include <string>

#include "document/dates/when.h"
#include "document/document.h"

// How a vault writes its tasks.
namespace ibid {

enum class TaskNotation : std::uint8_t {
  emoji,     // - [ ] Call ⏰ 18:00 📅 2026-03-03
  dataview,  // - [ ] Call [due:: 2026-03-03T18:00]
  at_date,   // - [ ] Call @@2026-03-03 18:00
  keyword,   // - TODO Call, with SCHEDULED: <2026-03-03 Tue 18:00> below
};

struct TaskStyle {
  TaskNotation notation = TaskNotation::emoji;
  std::string open_word = "TODO";
  bool deadlines = false;  // DEADLINE rather than SCHEDULED.
  char bullet = '-';
  bool stamps_done = false;
  bool links_people = false;  // [[Priya Raman]] rather than @priya.

  // From the Tasks plugin's settings.
  bool plugin = false;
  bool stamps_created = false;
  bool repeats_below = false;
  std::string filter;  // What a line must hold to count as a task, such as "#task".
};

// What the settings of Obsidian and Logseq alone say. Never throws.
TaskStyle configured_style(const Path& root, const Conventions& conventions);

// Counts how existing tasks are written.
class TaskCensus {
 public:
  void count(const Document& note);
  // The style, changed in whatever the counted tasks have something to say about.
  TaskStyle applied_to(TaskStyle style) const;

 private:
  std::array<int, 4> notations_{};
  // Votes for, less votes against.
  int keywords_ = 0;
  int later_ = 0;
  int deadlines_ = 0;
  int stamped_ = 0;
};

// That of a written field or task, if it shows one.
std::optional<TaskNotation> notation_of_field(std::string_view field);
std::optional<TaskNotation> notation_of(const Document& note, const Task& task);
bool has_keyword(const Document& note, const Task& task);

// Fields as they are written. `name` is Dataview's. Empty where the notation has no such field.
std::string date_field(TaskNotation notation, std::string_view name, Date day);
std::string priority_field(TaskNotation notation, Task::Priority priority);
// "<2026-03-03 Tue 18:00 .+1w>".
std::string time_stamp(Date day, std::optional<std::chrono::minutes> time,
                       std::string_view repeater);

inline constexpr std::array<std::string_view, 6> kPriorityNames = {"lowest", "low",  "normal",
                                                                   "medium", "high", "highest"};

}  // namespace ibid
