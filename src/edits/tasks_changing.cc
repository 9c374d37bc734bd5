#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/repeat.h"
#include "document/html/html_syntax.h"
#include "document/markdown/tasks.h"
#include "edits/html_tree.h"
#include "edits/tasks.h"

namespace ibid {
namespace {

using enum TaskNotation;
using State = Task::State;

// One task of a note, which is read again after each step.
class TaskEditor {
 public:
  TaskEditor(Document note, std::size_t index, const TaskStyle& style)
      : note_(std::move(note)),
        index_(index),
        style_(style),
        notation_(notation_of(note_, task())
                      .value_or(style.notation == keyword ? emoji : style.notation)) {
    if (is_page() && std::ranges::all_of(note_.text, is_ascii)) notation_ = dataview;
  }

  const Document& note() const { return note_; }
  const Task& task() const { return note_.tasks[index_]; }

  void set_words(std::string words) {
    // A model repeats the words as it read them, without their links and emphasis.
    if (words == task().text) return;
    if (!is_page() && task().text.contains(style_.filter) && !words.contains(style_.filter)) {
      words = formatted("{} {}", style_.filter, words);
    }
    std::vector<Range> gaps = gaps_between_fields();
    if (gaps.empty()) return insert(words_start(), words);
    for (; !gaps.empty(); gaps.pop_back()) {
      const std::string_view old = note_.slice(gaps.back());
      if (is_page() && old.contains('<')) {
        fail(Fault::usage, "that task's words hold markup; change them with edit_note");
      }
      const auto is_tag = [](std::string_view word) { return word.starts_with('#'); };
      if (gaps.size() == 1) {
        replace(gaps.back(),
                is_page() ? html_escaped(words) : words + last_tags(gaps.back(), words));
      } else if (!std::ranges::all_of(split(old, ' '), is_tag)) {
        remove(gaps.back());
      }
    }
  }

  void set_priority(Task::Priority priority) {
    if (task().priority == priority) return;
    remove_fields("priority");
    const std::string text = priority_field(notation_, priority);
    if (!text.empty()) insert(notation_ == keyword ? task().status.end : fields_start(), text);
  }

  void set_when(const When& when) {
    const std::string_view names =
        field("due deadline") || notation_ != keyword ? "due deadline" : "scheduled";
    if (!field(names)) add_date(when.day);
    move_date(names, when.day);
    move_date("time", when.day);
    if (!when.time) return;
    const auto timed = field("time").or_else([&] { return field(names); });
    if (!timed) return;
    const std::string_view value = note_.slice(timed->value);
    const std::string time = time_text(*when.time);
    const auto written = notation_of_field(note_.slice(timed->range));
    if (const auto old = find_time(value)) {
      replace(range_of(note_, value.substr(old->start, old->end - old->start)), time);
    } else if (value.starts_with('<')) {
      const std::size_t repeater = value.rfind(' ', value.find('+'));
      insert(timed->value.start + (value.contains('+') ? repeater : value.size() - 1), time);
    } else if (written == at_date) {
      insert(timed->value.end, time);
    } else if (written == dataview && (is_page() || !style_.plugin) &&
               value == date_text(when.day)) {
      replace({timed->value.end, timed->value.end}, 'T' + time);
    } else {
      insert(fields_start(), "⏰ " + time);
    }
  }

  void remove_date() { remove_fields(task().due ? "due deadline time" : "scheduled time"); }

  void set_state(State state, Date today) {
    const bool repeats = !task().recurrence.empty();
    remove_fields("completion done cancelled");
    set_status(state);
    if (state < State::done || !(style_.stamps_done || (repeats && !style_.plugin))) return;
    const std::string stamp =
        date_field(notation_, state == State::done ? "completion" : "cancelled", today);
    if (!stamp.empty()) insert(head_end(), stamp);
  }

  // Makes it the next occurrence, and gives that one's day.
  std::optional<Date> advance(Date today) {
    const Task old = task();
    const std::optional<Date> planned = old.due         ? old.due
                                        : old.scheduled ? old.scheduled
                                                        : old.start;
    const auto next = next_repeat(old.recurrence, planned.value_or(today), today);
    if (!next) {
      fail(Fault::usage, "the task repeats “{}”, which ibid cannot work out; use edit_note",
           old.recurrence);
    }
    const auto shift =
        std::chrono::sys_days(*next) - std::chrono::sys_days(planned.value_or(*next));
    for (const std::string_view name : {"due", "deadline", "scheduled", "start", "time"}) {
      const auto dated = field(name);
      const auto day = dated ? find_date(note_.slice(dated->value)) : std::nullopt;
      if (day) move_date(name, std::chrono::sys_days(day->date) + shift);
    }
    move_date("created", today);
    set_status(State::open);
    return planned ? next : std::nullopt;
  }

  // The task as it would stand beside itself, without what names it.
  std::string copy() {
    remove_fields("id dependson");
    if (const auto anchors = overlapping(note_.anchors, task().range); !anchors.empty()) {
      remove(anchors.front().range);
    }
    return std::string(note_.slice(item()));
  }

  void add_beside(std::string_view copy) {
    const Range own = item();
    const std::string_view indent =
        is_page() ? note_.slice({HtmlTree(note_).outdented(own.start), own.start}) : "";
    // What is nested in a task would pass to a copy below it.
    const auto after = overlapping(note_.blocks, {own.end, static_cast<Offset>(note_.text.size())});
    const bool has_children = !after.empty() && after.front().lists > head().lists;
    if (style_.repeats_below && !has_children) {
      replace({own.end, own.end}, formatted("\n{}{}", indent, copy));
    } else {
      replace({own.start, own.start}, formatted("{}\n{}", copy, indent));
    }
  }

 private:
  bool is_page() const { return note_.format == Format::html; }
  const Block& head() const { return overlapping(note_.blocks, task().range).front(); }

  // Those that end the old words, which stay unless the new words bring their own.
  std::string last_tags(Range old, std::string_view words) const {
    if (words.contains(" #")) return "";
    Offset start = old.end;
    for (const Mention& tag : overlapping(note_.tags, old) | std::views::reverse) {
      if (tag.range.end > start || trimmed(note_, {tag.range.end, start}).size() > 0) break;
      if (note_.slice(tag.range) == style_.filter) break;
      start = tag.range.start;
    }
    return start == old.end ? "" : formatted(" {}", note_.slice({start, old.end}));
  }

  Range item() const {
    if (!is_page())
      return {line_start(note_, task().range.start), line_end(note_, task().range.end)};
    const HtmlTree tree(note_);
    const Element* element = tree.around(task().range, "li");
    if (element == nullptr || overlapping(note_.tasks, element->range).size() > 1) {
      fail(Fault::usage, "a task with others inside it cannot be repeated; use edit_note");
    }
    return trimmed(note_, element->range);
  }

  void replace(Range range, std::string_view text) {
    const Splice splice{range.start, range.end,
                        is_page() ? in_manner_of_page(note_, text)
                                  : with_line_ends(text, usual_line_end(note_.text))};
    const std::size_t before = note_.tasks.size();
    note_ = reread(note_, {&splice, 1});
    if (note_.tasks.size() < before) {
      fail(Fault::usage, "it would no longer read as a task; use edit_note");
    }
  }

  void insert(Offset at, std::string_view text) { replace({at, at}, formatted(" {}", text)); }

  // With the space before it, or its line if it has one to itself.
  void remove(Range range) {
    const bool opens_line =
        trim(note_.slice({line_start(note_, range.start), range.start})).empty();
    if (opens_line && range.end < line_end(note_, range.end) && is_blank(note_.text[range.end])) {
      return replace({range.start, range.end + 1}, "");
    }
    while (is_space(note_.text[range.start - 1])) --range.start;
    replace(range, "");
  }

  // The last, which is the one that counts.
  std::optional<TaskField> field(std::string_view names) const {
    std::optional<TaskField> found;
    for (TaskField& one : fields_of(note_, task())) {
      if (is_one_of(one.name, names)) found = std::move(one);
    }
    return found;
  }

  void remove_fields(std::string_view names) {
    while (const auto found = field(names)) remove(found->range);
  }

  Offset words_start() const {
    if (is_page()) return head().content.start;
    return task().status.end + (notation_ == keyword ? 0 : 1);
  }

  // Of the first line, before its ^anchor.
  Offset head_end() const {
    if (is_page()) {
      const std::string_view text = note_.text;
      Offset end = head().content.end;
      while (text.substr(end).starts_with("</") && is_inline_element(tag_name(text.substr(end))) &&
             tag_length(text.substr(end)) > 0) {
        end += tag_length(text.substr(end));
      }
      return end;
    }
    Range line{words_start(), line_end(note_, words_start())};
    for (const Anchor& anchor : overlapping(note_.anchors, line)) line.end = anchor.range.start;
    while (line.end > line.start && is_blank(note_.text[line.end - 1])) --line.end;
    return line.end;
  }

  // Where a field goes that is to come before those of the Tasks plugin.
  Offset fields_start() const {
    for (const TaskField& one : fields_of(note_, task())) {
      const bool follows_space =
          one.range.start > words_start() && note_.text[one.range.start - 1] == ' ';
      if (one.name != "time" && one.range.end <= head_end() && follows_space)
        return one.range.start - 1;
    }
    return head_end();
  }

  std::vector<Range> gaps_between_fields() const {
    std::vector<Range> gaps;
    const auto anchors = overlapping(note_.anchors, head().content);
    Range rest{words_start(), anchors.empty() ? head().content.end : anchors.front().range.start};
    if (note_.format == Format::org) {
      const auto tags = overlapping(note_.tags, head().content);
      rest.end = tags.empty() ? head_end() : tags.front().range.start - 1;
    }
    const auto add = [&](Offset end) {
      const Range gap = trimmed(note_, {rest.start, std::max(rest.start, end)});
      if (gap.size() > 0) gaps.push_back(gap);
    };
    for (const TaskField& one : fields_of(note_, task())) {
      if (!rest.contains(one.range)) continue;
      add(one.range.start);
      rest.start = one.range.end;
    }
    add(rest.end);
    return gaps;
  }

  void add_date(Date day) {
    if (notation_ != keyword) return insert(head_end(), date_field(notation_, "due", day));
    const Offset end = line_end(note_, words_start());
    replace({end, end},
            formatted("\n{}{}: {}", continuation_of(note_, head()),
                      style_.deadlines ? "DEADLINE" : "SCHEDULED", time_stamp(day, {}, "")));
  }

  void move_date(std::string_view names, Date day) {
    const auto found = field(names);
    if (!found) return;
    const std::string_view value = note_.slice(found->value);
    const auto old = find_date(value);
    if (!old || old->date == day) return;
    std::size_t end = old->end;
    std::string text = date_text(day);
    if (value.starts_with('<') && value[end] == ' ' && is_upper(value[end + 1])) {
      end = value.find_first_of(" >", end + 1);
      text = time_stamp(day, {}, "").substr(1);
      text.pop_back();
    }
    replace(range_of(note_, value.substr(old->start, end - old->start)), text);
  }

  void set_status(State state) {
    if (task().state == state) return;
    const auto place = std::to_underlying(state);
    if (is_page()) return set_box(state);
    if (notation_ != keyword) {
      const std::string_view marks = note_.format == Format::org ? " -X-" : " /x-";
      return replace(task().status, marks.substr(place, 1));
    }
    const bool is_later = is_one_of(note_.slice(task().status), "LATER NOW") ||
                          (task().state >= State::done && style_.open_word == "LATER");
    const std::array words = {is_later ? "LATER" : "TODO", is_later ? "NOW" : "DOING", "DONE",
                              "CANCELED"};
    replace(task().status, words.at(place));
  }

  void set_box(State state) {
    for (const std::string_view name : {"checked", "data-status"}) {
      while (const auto old = written_attribute(note_.slice(task().status), name)) {
        remove(range_of(note_, *old));
      }
    }
    constexpr std::array kAttributes = {"", "data-status=\"doing\"", "checked",
                                        "data-status=\"cancelled\""};
    const auto type = written_attribute(note_.slice(task().status), "type");
    if (state != State::open && type)
      insert(range_of(note_, *type).end, kAttributes.at(std::to_underlying(state)));
  }

  Document note_;
  std::size_t index_;
  const TaskStyle& style_;
  TaskNotation notation_;
};

}  // namespace

ChangedTask task_changed(const Document& note, std::size_t task, const TaskChange& change,
                         const TaskStyle& style, Date today) {
  if (note.format == Format::canvas) fail(Fault::usage, "change a canvas with edit_note");
  if (change.when && !change.when->repeat.empty()) {
    fail(Fault::usage, "give one day; how a task repeats is changed with edit_note");
  }
  TaskEditor editor(note, task, style);
  if (change.words) editor.set_words(*change.words);
  if (change.priority) editor.set_priority(*change.priority);
  if (change.undated) editor.remove_date();
  if (change.when) editor.set_when(*change.when);

  const auto when = when_of(editor.note(), editor.task());
  bool reads_back = !editor.task().text.empty() &&
                    (!change.when || (when && when->day == change.when->day &&
                                      (!change.when->time || when->time == change.when->time)));
  if (change.priority > Task::Priority::normal)
    reads_back &= editor.task().priority > Task::Priority::normal;
  std::optional<Date> next;
  if (change.state && change.state != editor.task().state) {
    const bool repeats = change.state == State::done && !editor.task().recurrence.empty();
    if (repeats && has_keyword(editor.note(), editor.task()) &&
        editor.task().recurrence.contains('+')) {
      next = editor.advance(today);
    } else {
      std::string copy;
      if (repeats) {
        TaskEditor coming = editor;
        next = coming.advance(today);
        copy = coming.copy();
      }
      editor.set_state(*change.state, today);
      reads_back &= editor.task().state == change.state;
      if (repeats) editor.add_beside(copy);
    }
  }
  if (!reads_back) fail(Fault::usage, "that cannot be written on this task; use edit_note");
  return {splice_between(note.text, editor.note().text), next};
}

}  // namespace ibid
