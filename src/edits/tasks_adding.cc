#include "base/error.h"
#include "base/text.h"
#include "document/markdown/markdown_lines.h"
#include "document/markdown/tasks.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "document/task_facts.h"
#include "edits/html_tree.h"
#include "edits/sections.h"
#include "edits/tasks.h"

namespace ibid {
namespace {

using enum TaskNotation;

// Logseq and Org know only whole steps.
std::string repeater_of(std::string_view rule) {
  if (rule.empty()) return "";
  if (rule.contains(',') || rule.ends_with("weekday")) {
    fail(Fault::usage, "tasks here cannot repeat on several days of the week");
  }
  const auto words = split(rule, ' ');
  const bool counted = is_digit(words.at(1).front());
  return formatted("++{}{}", counted ? words[1] : "1", words.at(counted ? 2 : 1).front());
}

// What follows the checkbox. The Tasks plugin reads its fields from the end of the line, and stops
// at the first that it does not know, so the time comes before them.
std::string with_fields(const NewTask& task, const TaskStyle& style, Date today) {
  const TaskNotation notation = style.notation;
  std::vector<std::string> parts = {task.words.contains(style.filter) ? "" : style.filter,
                                    task.words};
  std::string due;
  std::string repeat;
  if (const auto& when = task.when) {
    due = date_field(notation, "due", when->day);
    if (when->time && notation == at_date) {
      due += ' ' + time_text(*when->time);
    } else if (when->time && notation == dataview && !style.plugin) {
      due.insert(due.size() - 1, 'T' + time_text(*when->time));
    } else if (when->time) {
      parts.push_back("⏰ " + time_text(*when->time));
    }
    // A rule after 🔁 runs on to the next sign.
    if (!when->repeat.empty()) {
      repeat =
          notation == dataview ? formatted("[repeat:: {}]", when->repeat) : "🔁 " + when->repeat;
    }
  }
  parts.insert(parts.end(),
               {priority_field(notation, task.priority), repeat,
                style.stamps_created ? date_field(notation, "created", today) : "", due});
  std::erase(parts, "");
  return join(parts, " ");
}

// Without its bullet, and with the lines below it indented by `indent`.
std::string markdown_item(const NewTask& task, const TaskStyle& style, Date today,
                          std::string_view indent) {
  if (style.notation != keyword) return "[ ] " + with_fields(task, style, today);
  std::string item = collapse_spaces(
      formatted("{} {} {}", style.open_word, priority_field(keyword, task.priority), task.words));
  if (const auto& when = task.when) {
    item += formatted("\n{}{}: {}", indent, style.deadlines ? "DEADLINE" : "SCHEDULED",
                      time_stamp(when->day, when->time, repeater_of(when->repeat)));
  }
  return item;
}

// The one that is for tasks, or else the last before those such as "Done" and "Some day".
std::optional<std::string> tasks_heading(const Document& note) {
  std::vector<std::string> headings;
  for (const Block& block : note.blocks) {
    if (block.kind == BlockKind::heading) headings.push_back(heading_text(note, block));
  }
  const auto is_among = [](std::string_view names) {
    return [names](const std::string& heading) {
      std::string name = fold(heading);
      std::erase_if(name, [](char c) { return !is_alnum(c); });
      return !name.empty() && is_one_of(name, names);
    };
  };
  const auto is_for_tasks = is_among("tasks todo todos actions actionitems nextsteps");
  // A note that has several is a log, whose last entry is the current one.
  if (std::ranges::count_if(headings, is_for_tasks) == 1) {
    return *std::ranges::find_if(headings, is_for_tasks);
  }
  const auto live = std::find_if_not(headings.rbegin(), headings.rend(),
                                     is_among("done completed archive someday somedaymaybe later"));
  if (live == headings.rbegin() || live == headings.rend() || live->empty() ||
      std::ranges::count(headings, fold(*live), fold) > 1) {
    return std::nullopt;
  }
  return *live;
}

Splice added_under_heading(const Document& note, std::string_view text) {
  const auto heading = tasks_heading(note);
  return heading ? appended_under(note, *heading, text) : appended(note, text);
}

Splice added_to_markdown(const Document& note, const NewTask& task, const TaskStyle& style,
                         Date today) {
  const auto heading = tasks_heading(note);
  Range part = whole(note);
  if (heading) {
    const Section section = find_section(note, *heading);
    part = {section.range.start, section.own_end};
  }
  const auto tasks = overlapping(note.tasks, part);
  const auto box = std::ranges::find_if(tasks, [&](const Task& one) {
    return trim(note.slice({one.status.start, one.range.end})) == "]";
  });
  if (heading && box != tasks.end() && style.notation != keyword) {
    return {box->status.end + 1, line_end(note, box->status.end),
            ' ' + with_fields(task, style, today)};
  }
  // Another bullet would start another list.
  std::string marker(1, style.bullet);
  for (const Block& block : overlapping(note.blocks, part)) {
    const std::string_view text = note.slice(block.range);
    if (block.lists == 0 && is_digit(marker[0])) marker = style.bullet;
    if (!block.starts_item || block.lists != 1 || list_marker_length(text) == 0) continue;
    marker = text.substr(0, list_marker_length(text));
    if (is_digit(marker[0])) marker = formatted("{}{}", std::stol(marker) + 1, marker.back());
  }
  const std::string indent(marker.size() + 1, ' ');
  return added_under_heading(note,
                             formatted("{} {}", marker, markdown_item(task, style, today, indent)));
}

Splice added_to_page(const Document& page, const NewTask& task, const TaskStyle& style,
                     Date today) {
  const std::string item = formatted("<li><input type=\"checkbox\"> {}</li>\n",
                                     html_escaped(with_fields(task, style, today)));
  const HtmlTree tree(page);
  const Element* list =
      page.tasks.empty() ? nullptr : tree.around(page.tasks.back().range, "ul ol");
  for (const Element* outer = list; outer != nullptr; outer = tree.parent(*outer)) {
    if (is_one_of(outer->name, "ul ol")) list = outer;
  }
  if (list != nullptr) return html_inserted(page, tree.outdented(list->inner.end), item);
  return added_under_heading(page, formatted("<ul>\n{}</ul>\n", item));
}

Splice added(const Document& note, const NewTask& task, TaskStyle style, Date today) {
  if (note.format == Format::markdown) return added_to_markdown(note, task, style, today);
  if (note.format == Format::org) {
    style.notation = keyword;
    style.open_word = "TODO";
    return appended(note, "* " + markdown_item(task, style, today, "  "));
  }
  if (note.format != Format::html) {
    fail(Fault::usage, "tasks go in Markdown, HTML and Org notes, which {} is not", note.path);
  }
  // Signs would become character references, in which no field can be found again.
  if (style.notation == keyword || std::ranges::all_of(note.text, is_ascii)) {
    const bool is_plain =
        task.priority == Task::Priority::normal && (!task.when || task.when->repeat.empty());
    if (style.notation != at_date || !is_plain) style.notation = dataview;
  }
  style.plugin = style.stamps_created = false;
  style.filter.clear();
  return added_to_page(note, task, style, today);
}

}  // namespace

std::optional<When> when_of(const Document& note, const Task& task) {
  const std::optional<Date> day = due_day(task);
  if (!day) return std::nullopt;
  return When{*day, note.format == Format::canvas ? std::nullopt : time_of(note, task)};
}

Splice task_added(const Document& note, const NewTask& task, TaskStyle style, Date today) {
  Splice splice = added(note, task, std::move(style), today);
  const Document after = reread(note, {&splice, 1});
  const auto start = static_cast<Offset>(splice.start);
  const auto found =
      overlapping(after.tasks, {start, start + static_cast<Offset>(splice.text.size())});
  const auto when = found.empty() ? std::nullopt : when_of(after, found.back());
  const bool keeps_date = !task.when || (when && when->day == task.when->day &&
                                         (!task.when->time || when->time == task.when->time));
  if (found.empty() || found.back().text.empty() || !keeps_date) {
    fail(Fault::usage, "these words would not read as that task in {}", note.path);
  }
  return splice;
}

}  // namespace ibid
