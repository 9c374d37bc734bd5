#include "chat/commands.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

struct Form {
  std::string_view name;
  std::string_view tools;
  std::string_view request;
};

constexpr std::array<Form, 6> kForms{{
    {"/create", "create_note", "Write a new note, with create_note."},
    {"/edit", "edit_note append_note read_note",
     "Change the note that I name, or else this note. Copy the text to replace exactly."},
    {"/tag", "tag_notes",
     "Tag the note that I name, or else these notes, or else this note. If I name no tags, choose "
     "up to three that fit."},
    {"/rename", "rename_note",
     "Rename the note that I name, or else this note, with rename_note. If I give no name, choose "
     "one that fits."},
    {"/rewrite", "edit_note",
     "Rewrite the selected text with edit_note: leave old empty, and put your version in new. "
     "Keep its facts and links. Unless I say how, make it clearer."},
    {"/tasks", "add_task read_note",
     "Call add_task once for each thing to be done in the selected text, or else in this note. Put "
     "date words unchanged in when, and set note to \"open\"."},
}};

struct Verbs {
  std::string_view words;
  std::string_view tools;
};

constexpr std::array<Verbs, 10> kVerbs{{
    {"create make start draft", "create_note add_task create_folder"},
    {"add append put", "append_note tag_notes"},
    {"change correct fix replace update", "edit_note set_property update_task"},
    {"set", "set_property update_task"},
    {"tag untag", "tag_notes"},
    {"rename", "rename_note"},
    {"move", "move_notes"},
    {"delete trash", "delete_note edit_note"},
    {"mark tick complete", "update_task"},
    {"remember", "propose_memory"},
}};

}  // namespace

std::vector<std::string> tools_asked_for(std::string_view message) {
  std::vector<std::string> tools;
  const std::string lower = collapse_spaces(ascii_lower(message));
  bool starts_clause = true;
  for (const std::string_view word : split(lower, ' ')) {
    for (const Verbs& verbs : kVerbs) {
      if (starts_clause && is_one_of(word, verbs.words))
        tools.append_range(std::ranges::to<std::vector<std::string>>(split(verbs.tools, ' ')));
    }
    starts_clause = word.ends_with('.') || word.ends_with(',') || is_one_of(word, "please then") ||
                    (word == "and" && !tools.empty());
  }
  if (std::ranges::contains(tools, "append_note") &&
      (lower.contains("task") || lower.contains("todo") || lower.contains("to-do"))) {
    tools.emplace_back("add_task");
  }
  return lower.ends_with('?') ? std::vector<std::string>() : tools;
}

std::optional<SlashCommand> parse_command(std::string_view message) {
  message = trim(message);
  const std::string name = ascii_lower(message.substr(0, message.find_first_of(" \t\r\n")));
  const auto* const form = std::ranges::find(kForms, name, &Form::name);
  if (form == kForms.end()) return std::nullopt;
  const std::string words(trim(message.substr(name.size())));
  return SlashCommand{words, std::string(trim(formatted("{}\n{}", form->request, words))),
                      std::ranges::to<std::vector<std::string>>(split(form->tools, ' '))};
}

bool may_need_several_changes(std::string_view message) {
  const std::string lower = collapse_spaces(ascii_lower(message));
  const auto is_plural = [](std::string_view word) {
    return is_one_of(word, "/tasks all also and both each every notes tasks them then these");
  };
  return std::ranges::any_of(split(lower, ' '), is_plural) ||
         (!parse_command(message) && tools_asked_for(message).empty());
}

bool asks_for_review(std::string_view message) {
  const std::string lower = collapse_spaces(ascii_lower(message));
  return std::ranges::any_of(
      std::array{"show me first", "show me the changes first", "show me before", "let me review"},
      [&](const char* words) { return lower.contains(words); });
}

bool asks_to_continue(std::string_view message) {
  const std::string lower = ascii_lower(trim(message));
  return lower == "continue" || lower == "continue." || lower == "/continue";
}

}  // namespace ibid
