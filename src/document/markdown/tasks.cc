#include "document/markdown/tasks.h"

#include "base/text.h"
#include "document/markdown/markdown_lines.h"

namespace ibid {
namespace {

using Priority = Task::Priority;
using State = Task::State;

// The sign of the Tasks plugin or of Logseq, and the name that the field has in Dataview.
struct Sign {
  std::string_view sign;
  std::string_view name;
  std::string_view value = {};
};

constexpr Sign kSigns[] = {
    {"📅", "due"},
    {"📆", "due"},
    {"🗓", "due"},
    {"@@", "due"},
    {"DEADLINE:", "due"},
    {"⏳", "scheduled"},
    {"⌛", "scheduled"},
    {"SCHEDULED:", "scheduled"},
    {"🛫", "start"},
    {"✅", "completion"},
    {"➕", "created"},
    {"❌", "cancelled"},
    {"🔁", "repeat"},
    {"🆔", "id"},
    {"⛔", "dependson"},
    {"🏁", "oncompletion"},
    {"🔺", "priority", "highest"},
    {"⏫", "priority", "high"},
    {"🔼", "priority", "medium"},
    {"🔽", "priority", "low"},
    {"⏬", "priority", "lowest"},
    {"[#A]", "priority", "high"},
    {"[#B]", "priority", "medium"},
    {"[#C]", "priority", "low"},
};
constexpr std::string_view kWordFields = "id dependson oncompletion";

// Returns false if this is no field of tasks, or no value for it.
bool set_field(Task& task, std::string_view name, std::string_view value) {
  if (value.empty()) return false;
  if (name == "priority") {
    constexpr std::array<std::string_view, 6> kNames = {"lowest", "low",  "normal",
                                                        "medium", "high", "highest"};
    const auto found = std::ranges::find(kNames, ascii_lower(value));
    if (found != kNames.end()) task.priority = static_cast<Priority>(found - kNames.begin());
    return found != kNames.end();
  }
  if (name == "repeat") {
    task.recurrence = value;
    return true;
  }
  if (is_one_of(name, kWordFields)) return true;
  const auto written = find_date(value);
  if (!written) return false;
  if (name == "due" || name == "deadline") {
    task.due = written->date;
  } else if (name == "scheduled") {
    task.scheduled = written->date;
  } else if (name == "start") {
    task.start = written->date;
  } else if (name == "completion" || name == "done") {
    task.done = written->date;
  } else {
    return name == "created" || name == "cancelled";
  }
  return true;
}

// The value that `text`, which follows the field's sign, starts with.
std::string_view value_after_sign(std::string_view name, std::string_view text) {
  const auto span_of = [&](std::string_view others) {
    const auto end =
        std::ranges::find_if_not(text, [&](char c) { return is_alnum(c) || others.contains(c); });
    return trim(std::string_view(text.begin(), end));
  };
  if (name == "repeat") return span_of(" ,!");
  if (is_one_of(name, kWordFields)) return span_of(",-_");
  if (text.starts_with('<')) return text.substr(0, text.find('>') + 1);
  const auto written = find_date(text);
  return text.substr(0, written && written->start == 0 ? written->end : 0);
}

// Reads the field that `text` starts with, if any, and returns its length.
std::size_t take_field(Task& task, std::string_view text) {
  constexpr std::size_t kLongestField = 200;
  if (is_lower(text[0]) || text[0] == ' ') return 0;
  text = clip(text, kLongestField);
  if (text[0] == '[' || text[0] == '(') {
    const std::size_t close = text.find(text[0] == '[' ? ']' : ')');
    const auto field =
        close == std::string_view::npos ? std::nullopt : field_in(text.substr(1, close - 1));
    if (field && set_field(task, ascii_lower(field->name), trim(field->value))) return close + 1;
  }
  for (const Sign& sign : kSigns) {
    if (!text.starts_with(sign.sign)) continue;
    std::string_view rest = text.substr(sign.sign.size());
    if (rest.starts_with("\uFE0F")) rest.remove_prefix(3);
    std::string_view value = sign.value;
    if (value.empty()) {
      rest = trim(rest);
      value = value_after_sign(sign.name, rest);
      rest.remove_prefix(value.size());
    }
    if (!set_field(task, sign.name, value)) return 0;
    // Logseq's repeater: <2026-03-03 Tue .+1w>
    if (value.starts_with('<') && value.contains('+')) {
      value.remove_suffix(1);
      task.recurrence = value.substr(value.rfind(' ') + 1);
    }
    return rest.data() - text.data();
  }
  return 0;
}

// Returns the text without them.
std::string take_fields(Task& task, std::string_view text) {
  std::string rest;
  while (!text.empty()) {
    const std::size_t length = take_field(task, text);
    if (length == 0) rest += text[0];
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return collapse_spaces(rest);
}

// A task with only its status, and with the rest of the item as its range.
std::optional<Task> task_in(const Document& document, Range content) {
  const std::string_view text = document.slice(content);
  if (text.size() < 3) return std::nullopt;
  Task task;
  if (text[0] == '[') {
    Offset close = 1;
    const char32_t mark = next_character(text, close);
    const std::string_view rest = text.substr(close);
    if (!rest.starts_with(']') || (rest.size() > 1 && !is_space(rest[1])) || mark < ' ') {
      return std::nullopt;
    }
    if (mark == 'x' || mark == 'X') task.state = State::done;
    if (mark == '/') task.state = State::doing;
    if (mark == '-') task.state = State::cancelled;
    task.status = {content.start + 1, content.start + close};
    task.range = {task.status.end + 1, content.end};
    return task;
  }
  if (!is_upper(text[0]) || !is_upper(text[1])) return std::nullopt;
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  if (word == "DONE") {
    task.state = State::done;
  } else if (is_one_of(word, "DOING NOW IN-PROGRESS")) {
    task.state = State::doing;
  } else if (is_one_of(word, "CANCELED CANCELLED")) {
    task.state = State::cancelled;
  } else if (!is_one_of(word, "TODO LATER WAIT WAITING")) {
    return std::nullopt;
  }
  task.status = range_of(document, word);
  task.range = {task.status.end, content.end};
  return task;
}

// Logseq writes a task's dates and properties on the lines below it.
bool take_following(const Document& document, const Block& block, Task& task) {
  const std::string_view text = document.slice(block.content);
  if (block.kind == BlockKind::property) {
    const Field field = *field_in(text);
    set_field(task, ascii_lower(field.name), trim(field.value));
  } else if (text.starts_with("SCHEDULED:") || text.starts_with("DEADLINE:")) {
    take_fields(task, text);
  } else if (block.kind != BlockKind::hidden) {
    return false;
  }
  task.range.end = block.range.end;
  return true;
}

}  // namespace

void read_tasks(Document& document) {
  const auto end = document.blocks.end();
  for (auto item = document.blocks.begin(); item != end; ++item) {
    const bool prose = item->kind == BlockKind::list_item || item->kind == BlockKind::heading;
    auto task = prose && item->starts_item ? task_in(document, item->content) : std::nullopt;
    if (!task) continue;
    task->text = take_fields(*task, readable_text(document, task->range));
    task->range = item->range;
    auto next = item + 1;
    while (next != end && !next->starts_item && next->lists == item->lists &&
           take_following(document, *next, *task)) {
      ++next;
    }
    document.tasks.push_back(std::move(*task));
  }
}

}  // namespace ibid
