#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/dates/tokens.h"
#include "document/markdown/tasks.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "retrieval/filters/facets.h"
#include "tools/tasks/places.h"

namespace ibid {
namespace {

constexpr std::size_t kMostListed = 6;
constexpr std::array<std::string_view, 4> kStates = {"open", "doing", "done", "cancelled"};

struct Match {
  std::shared_ptr<const Note> note;
  std::size_t index = 0;

  const Task& task() const { return note->document.tasks[index]; }
  std::uint32_t line() const { return line_at(note->document, task().range.start); }
};

std::vector<std::string> words_of(std::string_view text) {
  const Tokens in(text);
  std::vector<std::string> words;
  for (int at = 0; at < in.size(); ++at) {
    if (!in.is(at, "the a an my task to")) words.emplace_back(in.word(at));
  }
  return words;
}

// 2 if the task has just these words, 1 if it has them among others.
int fit_of(const Task& task, const std::vector<std::string>& wanted) {
  const std::vector<std::string> words = words_of(task.text);
  if (words == wanted) return 2;
  return std::ranges::all_of(wanted,
                             [&](const auto& word) { return std::ranges::contains(words, word); })
             ? 1
             : 0;
}

std::vector<std::string> paths_to_search(ToolContext& context,
                                         const std::vector<std::string>& words) {
  const auto snapshot = context.vault.index().snapshot();
  // Only notes with a word that the task must have are read.
  const std::string longest = std::ranges::max(words, {}, &std::string::size);
  const Term term = phrase_of(longest);
  const NoteMask saying =
      term.words.empty() ? NoteMask::of_folder(*snapshot, "") : notes_saying(*snapshot, term);
  std::set<std::uint32_t> notes;
  for (const std::string_view standing : {kOpenTask, kDoneTask}) {
    for (const std::uint32_t note : notes_with_tasks(*snapshot, standing)) {
      if (saying.has(note)) notes.insert(note);
    }
  }
  std::vector<std::string> paths;
  for (const std::uint32_t note : notes) {
    if (!context.vault.is_closed(snapshot->path(note))) paths.emplace_back(snapshot->path(note));
  }
  std::ranges::sort(paths);
  return paths;
}

Match find_task(ToolContext& context, const Arguments& arguments, const TaskChange& change) {
  // A model may give the whole line, with its links and fields.
  const Document given = read_document("task.md", task_words(arguments.text("task")), {});
  Task named;
  describe_task(named, readable_text(given, whole(given)));
  const std::vector<std::string> wanted = words_of(named.text);
  if (wanted.empty()) fail(Fault::usage, "give some of the task's words");
  const std::string in_note = arguments.text("note");
  const std::int64_t line = arguments.number("line", 0);

  // A finished task is meant only if no other fits, or if it is to be opened again.
  std::pair<bool, int> best{false, 1};
  std::vector<Match> matches;
  std::optional<Match> settled;  // Has the very words, and the state that is asked for.
  for (const std::string& path : in_note.empty()
                                     ? paths_to_search(context, wanted)
                                     : std::vector{destination_named(context, in_note).path}) {
    check_stop(context.stop);
    if (in_note.empty() && !context.draft.has_file(path)) continue;
    const auto note = context.draft.note(path);
    for (std::size_t index = 0; index < note->document.tasks.size(); ++index) {
      const Match match{note, index};
      const bool is_finished = match.task().state >= Task::State::done;
      const int fit = fit_of(match.task(), wanted);
      const std::pair rank{is_finished == (change.state == Task::State::open), fit};
      if (fit == 0 || (line > 0 && match.line() != line)) continue;
      if (fit == 2 && match.task().state == change.state) settled = match;
      if (rank < best) continue;
      if (rank > best) matches.clear();
      best = rank;
      matches.push_back(match);
    }
  }
  // A call that is made twice must not go on to tick off a task with more words.
  if (settled && best.second < 2) matches.push_back(*settled);
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    fail(Fault::not_found, "no task {}has the words “{}”; give fewer of them",
         in_note.empty() && line <= 0 ? "" : "there ", named.text);
  }
  std::vector<std::string> listed;
  for (const Match& match : std::span(matches).first(std::min(matches.size(), kMostListed))) {
    listed.push_back(formatted("“{}” ({}, line {})", clip(match.task().text, 100), match.note->path,
                               match.line()));
  }
  fail(Fault::usage, "{} tasks fit; give more words, or the note and line: {}", matches.size(),
       join(listed, "; "));
}

TaskChange change_from(const Arguments& arguments, std::vector<std::string>& told) {
  TaskChange change{.priority = priority_named(arguments.text("priority"))};
  if (const auto* const state = std::ranges::find(kStates, arguments.text("status"));
      state != kStates.end()) {
    change.state = static_cast<Task::State>(state - kStates.begin());
    told.emplace_back(*state);
  }
  if (const std::string due = task_words(arguments.text("due")); ascii_lower(due) == "none") {
    change.undated = true;
    told.emplace_back("no date");
  } else if (!due.empty()) {
    change.when = read_when(due, present_moment());
  }
  if (change.priority) told.push_back(arguments.text("priority") + " priority");
  if (const std::string words = task_words(arguments.text("text")); !words.empty()) {
    change.words = words;
    told.push_back(formatted("“{}”", words));
  }
  if (told.empty() && !change.when) fail(Fault::usage, "give a status, due, priority or text");
  return change;
}

// Such as "6pm" or "at 9:30".
bool is_only_time(std::string_view words) {
  const Tokens in(words);
  for (int at = 0; at < in.size(); ++at) {
    std::string word(in.word(at));
    std::erase_if(word, is_digit);
    if (!word.empty() && !is_one_of(word, "at by am pm a p m noon o clock")) return false;
  }
  return words.find_first_of("/-") == std::string_view::npos;
}

// A time alone is on the task's own day, and a day alone has the task's own time.
When when_meant(When when, const std::string& words, const Match& match) {
  const auto old = when_of(match.note->document, match.task());
  if (!old) return when;
  if (!when.time) {
    when.time = old->time;
  } else if (is_only_time(words) && old->day > today()) {
    when = read_when(formatted("{} {}", date_text(old->day), words), present_moment());
  }
  return when;
}

Outcome update_task(ToolContext& context, const Arguments& arguments) {
  std::vector<std::string> told;
  TaskChange change = change_from(arguments, told);
  const Match match = find_task(context, arguments, change);
  const auto note = context.draft.editable(match.note->path);
  if (note->hash != match.note->hash)
    fail(Fault::conflict, "{} has just changed; try again", note->path);
  if (change.when) {
    const std::string words = task_words(arguments.text("due"));
    const When when = when_meant(*change.when, words, match);
    if (change.when->time) change.when = when;
    told.push_back(
        formatted("due {}{}{}", when_text(when),
                  words.starts_with(date_text(when.day)) ? "" : formatted(" (“{}”)", words),
                  when.day < today() ? ", which has passed" : ""));
  }
  const ChangedTask changed = task_changed(note->document, match.index, change,
                                           TaskHabits(context.vault).in(note->document), today());
  context.draft.splice(*note, {&changed.splice, 1});
  if (changed.next) told.push_back("next on " + when_text({*changed.next}));
  return {formatted("Change the task “{}” in {}: {}", clip(match.task().text, 100),
                    without_extension(note->path), join(told, ", "))};
}

}  // namespace

Tool update_task_tool() {
  using enum Parameter::Type;
  return {.name = "update_task",
          .description = "Tick off or change an existing task.",
          .effect = Effect::write,
          .parameters = {{"task", "Some of its words", true},
                         {"status", "", false, text, "open|doing|done|cancelled"},
                         {"due", "The user's own words, or: none"},
                         {"priority", "", false, text, kPriorityChoices},
                         {"text", "New words"},
                         {"note", "If several fit"},
                         {"line", "", false, number}},
          .run = update_task};
}

}  // namespace ibid
