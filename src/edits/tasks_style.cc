#include "edits/tasks_style.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/markdown/tasks.h"
#include "document/scanning.h"

namespace ibid {

using enum TaskNotation;

TaskStyle configured_style(const Path& root, const Conventions& conventions) {
  constexpr std::uint64_t kLargestSettings = 1'000'000;
  TaskStyle style{.notation = conventions.logseq ? keyword : emoji};
  std::error_code missing;
  const Path plugin = root / ".obsidian/plugins/obsidian-tasks-plugin";
  if (!is_directory(plugin, missing)) return style;
  style.plugin = style.stamps_done = true;
  if (!is_regular_file(plugin / "data.json", missing)) return style;
  try {
    const Json settings = parse_json(read_file(plugin / "data.json", kLargestSettings), "settings");
    if (settings.value("taskFormat", "") == "dataview") style.notation = dataview;
    style.stamps_done = settings.value("setDoneDate", true);
    style.stamps_created = settings.value("setCreatedDate", false);
    style.repeats_below = settings.value("recurrenceOnNextLine", false);
    style.filter = collapse_spaces(settings.value("globalFilter", ""));
  } catch (const std::exception&) {
    return style;
  }
  return style;
}

bool has_keyword(const Document& note, const Task& task) {
  const std::string_view status = note.slice(task.status);
  return status.size() > 1 && is_upper(status.front());
}

std::optional<TaskNotation> notation_of_field(std::string_view field) {
  if (field.starts_with("⏰")) return std::nullopt;
  if (field.starts_with("@@")) return at_date;
  if (field.contains("::")) return dataview;
  return is_ascii(field.front()) ? keyword : emoji;
}

std::optional<TaskNotation> notation_of(const Document& note, const Task& task) {
  if (has_keyword(note, task)) return keyword;
  std::optional<TaskNotation> found;
  for (const TaskField& field : fields_of(note, task)) {
    const auto notation = notation_of_field(note.slice(field.range));
    if (notation && notation != keyword && (!found || field.name == "due")) found = notation;
  }
  return found;
}

void TaskCensus::count(const Document& note) {
  if (note.format != Format::markdown && note.format != Format::html) return;
  const auto vote = [](bool yes) { return yes ? 1 : -1; };
  for (const Task& task : note.tasks) {
    if (task.text.empty()) continue;
    const std::string_view status = note.slice(task.status);
    if (const auto notation = notation_of(note, task))
      ++notations_.at(std::to_underlying(*notation));
    keywords_ += vote(has_keyword(note, task));
    if (is_one_of(status, "TODO DOING LATER NOW")) later_ += vote(is_one_of(status, "LATER NOW"));
    if (!has_keyword(note, task)) {
      if (task.state == Task::State::done) stamped_ += vote(task.done.has_value());
    } else if (task.due || task.scheduled) {
      deadlines_ += vote(task.due.has_value());
    }
  }
}

TaskStyle TaskCensus::applied_to(TaskStyle style) const {
  const auto boxes = std::span(notations_).first(std::to_underlying(keyword));
  const auto most = std::ranges::max_element(boxes);
  if (keywords_ > 0) {
    style.notation = keyword;
  } else if (*most > notations_.at(std::to_underlying(style.notation)) ||
             (keywords_ < 0 && style.notation == keyword)) {
    style.notation = static_cast<TaskNotation>(most - boxes.begin());
  }
  if (later_ != 0) style.open_word = later_ > 0 ? "LATER" : "TODO";
  if (deadlines_ != 0) style.deadlines = deadlines_ > 0;
  if (stamped_ != 0 && !style.plugin) style.stamps_done = stamped_ > 0;
  return style;
}

std::string date_field(TaskNotation notation, std::string_view name, Date day) {
  if (notation == keyword) return "";
  if (notation == at_date && name == "due") return "@@" + date_text(day);
  if (notation == dataview) return formatted("[{}:: {}]", name, date_text(day));
  const std::string_view sign = name == "due"         ? "📅"
                                : name == "created"   ? "➕"
                                : name == "cancelled" ? "❌"
                                                      : "✅";
  return formatted("{} {}", sign, date_text(day));
}

std::string priority_field(TaskNotation notation, Task::Priority priority) {
  constexpr std::array kSigns = {"⏬", "🔽", "", "🔼", "⏫", "🔺"};
  constexpr std::array kLetters = {"[#C]", "[#C]", "", "[#B]", "[#A]", "[#A]"};
  const auto place = std::to_underlying(priority);
  if (notation == dataview && priority != Task::Priority::normal) {
    return formatted("[priority:: {}]", kPriorityNames.at(place));
  }
  return (notation == keyword ? kLetters : kSigns).at(place);
}

std::string time_stamp(Date day, std::optional<std::chrono::minutes> time,
                       std::string_view repeater) {
  return formatted("<{}>",
                   collapse_spaces(formatted(
                       "{} {} {}", format_moment(std::chrono::local_days(day), "YYYY-MM-DD ddd"),
                       time ? time_text(*time) : "", repeater)));
}

}  // namespace ibid
