#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "document/dates/date_range.h"
#include "document/dates/moment.h"
#include "tools/reading/calculator.h"
#include "tools/reading/reading.h"
#include "tools/registry.h"

namespace ibid {
namespace {

Outcome current_time(ToolContext&, const Arguments& arguments) {
  using namespace std::chrono;
  const local_seconds now = local_now();
  const auto ahead =
      round<minutes>(now.time_since_epoch() - system_clock::now().time_since_epoch());
  std::string text = formatted(
      "It is {} (UTC{}{:02}:{:02}).", format_moment(now, "dddd YYYY-MM-DD HH:mm"),
      ahead < minutes(0) ? '-' : '+', std::abs(ahead.count()) / 60, std::abs(ahead.count()) % 60);
  if (const std::string words = arguments.text("day"); !trim(words).empty()) {
    const auto found = find_date_ranges(words, Date(floor<days>(now)));
    if (found.empty()) {
      fail(Fault::usage, "cannot read \"{}\" as days; calculate can add days to a date", words);
    }
    const DateRange range = found.front().range;
    text += formatted(" \"{}\" is {}{}.", words, day_text(range.first),
                      range.days() == 1 ? "" : " to " + day_text(range.last));
  }
  return {"Look at the clock", std::move(text)};
}

Outcome calculate(ToolContext&, const Arguments& arguments) {
  const std::string expression = arguments.text("expression");
  const std::string result = calculated(expression);
  return {formatted("Calculate {}", clip(expression, 100)), formatted("= {}", result)};
}

Outcome ask_user(ToolContext& context, const Arguments& arguments) {
  constexpr std::size_t kMaxOptions = 8;
  constexpr std::size_t kLongestQuestion = 1000;
  constexpr std::size_t kLongestOption = 200;
  const std::string question(trim(arguments.text("question")));
  std::vector<std::string> options;
  for (const std::string& given : arguments.texts("options")) {
    std::string option = collapse_spaces(given);
    if (option.size() > kLongestOption) fail(Fault::usage, "each option must be a few words");
    if (options.size() > kMaxOptions) break;
    if (!option.empty() && !std::ranges::contains(options, option)) {
      options.push_back(std::move(option));
    }
  }
  if (question.empty() || question.size() > kLongestQuestion || options.size() > kMaxOptions) {
    fail(Fault::usage, "ask one short question, with at most {} options", kMaxOptions);
  }
  const auto answer = context.ask(question, std::move(options));
  return {"Ask: " + question,
          answer ? "The user answers: " + *answer : "The user gave no answer. Do not ask again."};
}

}  // namespace

std::vector<Tool> read_tools() {
  return {
      search_vault_tool(),
      read_note_tool(),
      find_text_tool(),
      outline_note_tool(),
      list_notes_tool(),
      list_links_tool(),
      list_tags_tool(),
      list_properties_tool(),
      list_tasks_tool(),
      read_table_tool(),
      note_versions_tool(),
      restore_version_tool(),
      {.name = "current_time",
       .description = "The user's date and time.",
       .parameters = {{"day", "Words to turn into dates, such as last week"}},
       .run = current_time},
      {.name = "calculate",
       .description = "Arithmetic, also with dates.",
       .parameters = {{"expression", "Such as (3 + 4) * 2 or 2026-03-04 + 30 days", true}},
       .run = calculate},
      {.name = "ask_user",
       .description = "Ask the user when you cannot go on without their choice.",
       .parameters = {{"question", "", true}, {"options", "", false, Parameter::Type::texts}},
       .run = ask_user,
       .needs_chat = true},
  };
}

}  // namespace ibid
