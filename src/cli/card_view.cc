#include "cli/card_view.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "llm/wire.h"

namespace ibid::cli {
namespace {

constexpr std::size_t kLineBytes = 160;
constexpr std::size_t kResultLines = 3;

// A line break in a name must not pass for a line of the card.
std::string one_line(const Json& object, std::string_view name) {
  return collapse_spaces(text_in(object, name));
}

std::string start_of(std::string_view text) {
  const std::string line = collapse_spaces(text);
  return formatted("{}{}", clip(line, kLineBytes), line.size() > kLineBytes ? "…" : "");
}

void show_diff(const Json& diff) {
  for (const Json& line : diff) {
    const std::string op = text_in(line, "op");
    const std::string text = text_in(line, "text");
    if (op == "added") {
      tell("    + " + text, Style::good);
    } else if (op == "removed") {
      tell("    - " + text, Style::bad);
    } else {
      tell((op == "gap" ? "    ⋮ " : "      ") + text);
    }
  }
}

void show_files(const Json& files) {
  for (const Json& file : files) {
    std::string action = text_in(file, "action");
    std::ranges::replace(action, '_', ' ');
    write(stderr, formatted("  {} ", action), action == "delete" ? Style::bad : Style::plain);
    tell(one_line(file, "path") + (file.contains("to") ? " → " + one_line(file, "to") : ""),
         Style::accent);
    show_diff(member(file, "diff"));
  }
}

void show_form(const Json& form) {
  if (text_in(form, "kind") == "setting") {
    write(stderr, formatted("  {}: ", one_line(form, "label")));
    write(stderr, one_line(form, "before"), Style::bad);
    write(stderr, " → ");
    tell(one_line(form, "after"), Style::good);
    tell("  " + one_line(form, "remark"));
  }
  if (form.contains("service")) tell("  To: " + one_line(form, "service"), Style::plain);
  int number = 0;
  for (const Json& field : member(form, "fields")) {
    write(stderr,
          formatted("  {}. {}: {}", ++number, text_in(field, "label"), one_line(field, "value")));
    const bool is_wrong = !text_in(field, "problem").empty();
    const std::string remark = one_line(field, is_wrong ? "problem" : "note");
    tell(remark.empty() ? "" : formatted("  ({})", remark), is_wrong ? Style::bad : Style::dim);
  }
}

}  // namespace

void show_call(const Json& call) {
  const std::string state = text_in(call, "state");
  const bool went_well = state == "done" || state == "staged";
  write(stderr, formatted("{} {}", went_well ? "•" : "×", one_line(call, "tool")),
        went_well ? Style::accent : Style::caution);
  tell(formatted(" {}  {} ms", start_of(text_in(call, "arguments")),
                 number_in(call, "milliseconds")));
  const std::string result = text_in(call, "result");
  std::vector<std::string_view> lines = split(result, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  const bool is_whole = text_in(call, "effect") != "read" || lines.size() <= kResultLines + 1;
  const std::size_t shown = is_whole ? lines.size() : kResultLines;
  for (std::size_t i = 0; i < shown; ++i) tell("  " + start_of(lines[i]));
  if (!is_whole) tell(formatted("  … and {}", count_of(lines.size() - shown, "more line")));
}

void show_waiting_card(const Json& card) {
  tell("\n" + one_line(card, "summary"), Style::bold);
  show_form(member(card, "form"));
  show_files(member(card, "files"));
  // With no file to show, the arguments are all that there is to approve.
  if (card.contains("arguments") && member(card, "files").empty() && !card.contains("form")) {
    tell("  " + json_text(card["arguments"]), Style::plain);
  }
  int number = 0;
  for (const Json& part : member(card, "parts")) {
    tell(formatted("{}. {}", ++number, one_line(part, "summary")), Style::bold);
    show_files(member(part, "files"));
  }
  for (const Json& option : member(card, "options")) {
    tell(formatted("  {}. {}", ++number, collapse_spaces(option.get<std::string>())), Style::plain);
  }
  if (card.contains("reason")) tell(one_line(card, "reason"), Style::caution);
  if (card.contains("blocked")) tell("Not yet: " + one_line(card, "blocked"), Style::bad);
}

}  // namespace ibid::cli
