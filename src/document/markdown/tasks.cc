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
    {"⏰", "time"},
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
  if (name == "time") return find_time(value).has_value();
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
  const std::size_t end = written && written->start == 0 ? written->end : 0;
  const auto time = find_time(text.substr(end));
  const bool is_timed =
      time && (end == 0 ? name == "time" && time->start == 0
                        : time->start == 1 && (text[end] == ' ' || text[end] == 'T'));
  return text.substr(0, is_timed ? end + time->end : end);
}

struct Taken {
  std::size_t length = 0;
  std::string name;
  std::string_view value;
};

// Reads the field that `text` starts with, if any.
Taken take_field(Task& task, std::string_view text) {
  constexpr std::size_t kLongestField = 200;
  if (is_lower(text[0]) || text[0] == ' ') return {};
  text = clip(text, kLongestField);
  if (text[0] == '[' || text[0] == '(') {
    const std::size_t close = text.find(text[0] == '[' ? ']' : ')');
    const auto field =
        close == std::string_view::npos ? std::nullopt : field_in(text.substr(1, close - 1));
    if (field && set_field(task, ascii_lower(field->name), trim(field->value))) {
      return {close + 1, ascii_lower(field->name), trim(field->value)};
    }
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
    if (!set_field(task, sign.name, value)) return {};
    const std::string_view written = sign.value.empty() ? value : rest.substr(0, 0);
    // Logseq's repeater: <2026-03-03 Tue .+1w>
    if (value.starts_with('<') && value.contains('+')) {
      value.remove_suffix(1);
      task.recurrence = value.substr(value.rfind(' ') + 1);
    }
    return {static_cast<std::size_t>(rest.data() - text.data()), std::string(sign.name), written};
  }
  return {};
}

// Returns the text without them.
std::string take_fields(Task& task, std::string_view text) {
  std::string rest;
  while (!text.empty()) {
    const std::size_t length = take_field(task, text).length;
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

std::optional<WrittenTime> find_time(std::string_view text) {
  const auto digit = [&](std::size_t at) {
    return at < text.size() && is_digit(text[at]) ? text[at] - '0' : -1;
  };
  for (auto colon = text.find(':'); colon != std::string_view::npos;
       colon = text.find(':', colon + 1)) {
    if (digit(colon - 1) < 0 || digit(colon + 1) < 0 || digit(colon + 2) < 0) continue;
    const std::size_t start = digit(colon - 2) < 0 ? colon - 1 : colon - 2;
    std::size_t end = colon + 3;
    if (digit(start - 1) >= 0 || digit(end) >= 0) continue;
    int hour = (std::max(digit(colon - 2), 0) * 10) + digit(colon - 1);
    const int minute = (digit(colon + 1) * 10) + digit(colon + 2);
    if (text.substr(end).starts_with(":00")) end += 3;
    const std::size_t half = text.substr(end).starts_with(' ') ? end + 1 : end;
    const std::string word = ascii_lower(text.substr(half, 3));
    if ((word.starts_with("am") || word.starts_with("pm")) && !is_alnum(word[2]) && hour <= 12) {
      hour = (hour % 12) + (word[0] == 'p' ? 12 : 0);
      end = half + 2;
    }
    if (hour > 23 || minute > 59) continue;
    return WrittenTime{std::chrono::minutes((hour * 60) + minute), start, end};
  }
  return std::nullopt;
}

void describe_task(Task& task, std::string_view text) { task.text = take_fields(task, text); }

std::vector<TaskField> fields_of(const Document& document, const Task& task) {
  std::vector<TaskField> fields;
  Task ignored;
  for (const Block& block : overlapping(document.blocks, task.range)) {
    if (block.kind == BlockKind::hidden) continue;
    std::string_view text = document.slice(block.content);
    if (block.kind == BlockKind::property) {
      const auto field = field_in(text);
      if (field && set_field(ignored, ascii_lower(field->name), trim(field->value))) {
        fields.push_back(
            {ascii_lower(field->name), block.content, range_of(document, trim(field->value))});
      }
      continue;
    }
    while (!text.empty()) {
      Taken taken = take_field(ignored, text);
      if (taken.length > 0) {
        fields.push_back({std::move(taken.name), range_of(document, text.substr(0, taken.length)),
                          range_of(document, taken.value)});
      }
      text.remove_prefix(std::max<std::size_t>(taken.length, 1));
    }
  }
  return fields;
}

std::optional<std::chrono::minutes> time_of(const Document& document, const Task& task) {
  if (!task.due && !task.scheduled) return std::nullopt;
  const std::vector<TaskField> fields = fields_of(document, task);
  for (const std::string_view names : {"time", task.due ? "due deadline" : "scheduled"}) {
    for (const TaskField& field : fields) {
      if (!is_one_of(field.name, names)) continue;
      if (const auto found = find_time(document.slice(field.value))) return found->time;
    }
  }
  // "John 3:16" is no time.
  constexpr std::size_t kFullTime = 5;
  const auto found = find_time(task.text);
  return found && found->end - found->start >= kFullTime ? std::optional(found->time)
                                                         : std::nullopt;
}

void read_tasks(Document& document) {
  const auto end = document.blocks.end();
  for (auto item = document.blocks.begin(); item != end; ++item) {
    const bool prose = item->kind == BlockKind::list_item || item->kind == BlockKind::heading;
    auto task = prose && item->starts_item ? task_in(document, item->content) : std::nullopt;
    if (!task) continue;
    describe_task(*task, readable_text(document, task->range));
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
