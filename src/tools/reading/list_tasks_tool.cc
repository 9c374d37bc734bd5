#include <algorithm>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/task_facts.h"
#include "index/fact_terms.h"
#include "insight/queries/tasks.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"

namespace ibid {
namespace {

constexpr std::size_t kMostTasks = 50;

std::string due_of(const Task& task) {
  const auto due = due_day(task);
  return due ? date_text(*due) : std::string(kNeverDue);
}

class TaskFilter {
 public:
  TaskFilter(const ToolContext& context, const Arguments& arguments, const Snapshot& snapshot)
      : status_(arguments.has("status") ? arguments.text("status") : "open") {
    words_ = status_ == "all" ? "tasks" : status_ + " tasks";
    read_due(ascii_lower(trim(arguments.text("due"))));
    std::string name(trim(arguments.text("person")));
    if (name.starts_with('@')) name.erase(0, 1);
    if (name.empty()) return;
    const auto roster = context.vault.index().roster(snapshot);
    const Person* known = roster->find(name);
    const bool is_open = known != nullptr && !context.vault.is_closed(known->path);
    person_ = is_open ? *known : Person{.name = name, .spellings = {name}};
    name_ = phrase_of(name);
    owner_.emplace(*person_, name);
    words_ += " naming " + name;
  }

  const std::string& words() const { return words_; }

  bool passes(std::string_view day, std::string_view standing) const {
    return !standing.empty() && (status_ == "all" || status_ == standing) && first_ <= day &&
           day <= last_;
  }

  void narrow(const Snapshot& snapshot, NoteMask& notes) const {
    if (!person_) return;
    NoteMask naming = notes_naming(snapshot, *person_);
    naming |= notes_saying(snapshot, name_);
    notes &= naming;
  }

  // By the day when they are due.
  std::multimap<std::string, Range> tasks_in(const Document& document) const {
    std::multimap<std::string, Range> tasks;
    for (const IndexedTask& one : tasks_of(document)) {
      if (passes(due_of(one.task), standing_of(one.task)) &&
          (!owner_ || owner_->is_named_in(one))) {
        tasks.emplace(due_of(one.task), one.task.range);
      }
    }
    return tasks;
  }

 private:
  void read_due(const std::string& due) {
    if (due.empty() || due == "any") return;
    if (due == "none") {
      first_ = kNeverDue;
      words_ += " with no date";
      return;
    }
    DateRange range{.last = std::chrono::sys_days(today()) - std::chrono::days(1)};
    if (due != "overdue") {
      const auto found = find_date_ranges("due " + due, today());
      if (found.empty()) {
        fail(Fault::usage, "due is overdue, none, or days such as today, next week or 2026-03-04");
      }
      range = found.front().range;
    }
    first_ = date_text(range.first);
    last_ = date_text(range.last);
    words_ += due == "overdue" ? " overdue" : " due " + range_text(range);
  }

  const std::string status_;
  std::string first_;
  std::string last_{kNeverDue};
  std::optional<Person> person_;
  std::optional<TaskOwner> owner_;
  Term name_;
  std::string words_;
};

// The index knows on which days each note has tasks due, so only the notes of this page are read.
void list_from_index(const ToolContext& context, NotesInReach reach, const TaskFilter& filter,
                     ResultPage& page) {
  const Snapshot& snapshot = *reach.snapshot;
  filter.narrow(snapshot, reach.notes);
  std::set<std::tuple<std::string_view, std::string_view, std::uint32_t>> order;
  each_fact(snapshot, facts_start(FactKind::date), [&](const StoredFact& fact) {
    if (fact.value == kOwnDate || !filter.passes(fact.name, fact.value)) return;
    fact.each_note([&](std::uint32_t note) {
      if (reach.notes.has(note)) order.emplace(fact.name, snapshot.path(note), note);
    });
  });
  struct Read {
    std::shared_ptr<const Note> note;
    std::multimap<std::string, Range> tasks;
  };
  std::map<std::uint32_t, Read> notes;
  for (const auto& [day, path, number] : order) {
    check_stop(context.stop);
    Read& read = notes[number];
    if (!read.note) {
      read.note = snapshot.read(number);
      read.tasks = filter.tasks_in(read.note->document);
    }
    for (auto [task, end] = read.tasks.equal_range(std::string(day)); task != end; ++task) {
      if (!page.add(span_in(context, read.note, task->second))) return;
    }
  }
}

Outcome list_tasks(ToolContext& context, const Arguments& arguments) {
  const NotesInReach reach = reach_of(context, arguments);
  const TaskFilter filter(context, arguments, *reach.snapshot);
  ResultPage page(context, arguments, kMostTasks);
  std::string what = filter.words();
  if (trim(arguments.text("path")).empty()) {
    what += reach.words;
    list_from_index(context, reach, filter, page);
  } else {
    const auto note = context.draft.note(arguments.text("path"));
    what += " in " + note->path;
    for (const auto& [day, range] : filter.tasks_in(note->document)) {
      if (!page.add(span_in(context, note, range))) break;
    }
  }
  const std::string heading = formatted("{} {}, the soonest due first. Today is {}.", page.shown(),
                                        what, date_text(today()));
  return std::move(page).finish("List " + what, heading, formatted("There are no {}.", what));
}

}  // namespace

Tool list_tasks_tool() {
  return {.name = "list_tasks",
          .description = "Tasks; by default the open ones.",
          .parameters = {{.name = "status", .choices = "open|done|all"},
                         {"due", "overdue, none, or days such as this week"},
                         {"person"},
                         {"path", "Only this note"},
                         kFolder,
                         kSkip},
          .run = list_tasks};
}

}  // namespace ibid
