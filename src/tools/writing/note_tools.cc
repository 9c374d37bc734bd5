#include "base/credentials.h"
#include "base/error.h"
#include "base/text.h"
#include "tools/registry.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

Outcome create_note(ToolContext& context, const Arguments& arguments) {
  std::string path = context.draft.checked(arguments.text("path"));
  if (!format_of(path)) path += ".md";
  path = context.draft.create(path, new_note_bytes(path, arguments.text("content")));
  return {.summary = "Create " + path};
}

Outcome edit_note(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const std::string old = unmask_credentials(arguments.text("old"), note->document.text);
  const std::string replacement = arguments.text("new");
  if (!old.empty()) {
    const Splices splices{replaced_once(note->document, old, replacement)};
    if (!note->document.front_matter_broken &&
        reread(note->document, splices).front_matter_broken) {
      fail(Fault::usage, "that would break the front matter of {}; use set_property", note->path);
    }
    context.draft.splice(*note, splices);
    return {.summary = "Edit " + note->path};
  }
  const Screen& screen = context.screen;
  if (trim(screen.selection).empty() || screen.open_note != note->path) {
    fail(Fault::usage, "give old, the text to replace; to add text, use append_note");
  }
  context.draft.splice(*note,
                       Splices{replaced_selection(note->document, screen.selection, replacement)});
  return {.summary = "Rewrite the selection in " + note->path};
}

Outcome append_note(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const std::string heading = arguments.text("heading");
  const std::string content = arguments.text("content");
  if (trim(heading).empty()) {
    context.draft.splice(*note, Splices{appended(note->document, content)});
    return {.summary = "Add to the end of " + note->path};
  }
  context.draft.splice(*note, Splices{appended_under(note->document, heading, content)});
  return {.summary = formatted("Add to {} under \"{}\"", note->path, brief(heading))};
}

}  // namespace

std::shared_ptr<const Note> note_to_edit(ToolContext& context, const Arguments& arguments) {
  return context.draft.editable(arguments.text("path"));
}

Conventions conventions_of(ToolContext& context) {
  return context.vault.index().snapshot()->conventions();
}

std::string brief(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const std::string line = collapse_spaces(text);
  return line.size() <= kLongest ? line : formatted("{}…", clip(line, kLongest));
}

std::vector<Tool> note_tools() {
  std::vector<Tool> tools = {
      {.name = "create_note",
       .description = "Create a new note.",
       .effect = Effect::write,
       .parameters = {{"path", "Such as Folder/Name.md", true}, {"content", "Markdown", true}},
       .run = create_note,
       .everyday = true},
      {.name = "edit_note",
       .description = "Replace text in a note.",
       .effect = Effect::write,
       .parameters = {{"path", "", true},
                      {"old", "Exact text that occurs once. Empty for the user's selection", true},
                      {"new", "", true}},
       .run = edit_note,
       .everyday = true},
      {.name = "append_note",
       .description = "Add text at the end of a note, or under one of its headings.",
       .effect = Effect::write,
       .parameters = {{"path", "", true}, {"content", "Markdown", true}, {"heading"}},
       .run = append_note,
       .everyday = true},
  };
  for (const auto group : {section_tools, property_tools, tag_tools}) tools.append_range(group());
  return tools;
}

}  // namespace ibid
