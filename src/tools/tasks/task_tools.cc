#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "document/dates/moment.h"
#include "document/scanning.h"
#include "edits/sections.h"
#include "tools/registry.h"
#include "tools/tasks/places.h"
#include "tools/tasks/templates.h"

namespace ibid {
namespace {

// In an outliner each thought is a block.
std::string as_entry(const ToolContext& context, std::string_view text) {
  text = trim(text);
  const bool is_outline = context.vault.index().snapshot()->conventions().logseq;
  if (!is_outline || text.empty() || text.starts_with("- ")) return std::string(text);
  return "- " + with_line_ends(text, "\n  ");
}

Outcome open_or_append_daily(ToolContext& context, const Arguments& arguments) {
  const std::string words = task_words(arguments.text("day"));
  const Date day =
      words.empty() ? today() : read_when(words, present_moment(), Leaning::nearest).day;
  const ReceivingNote place = daily_destination(context.draft, day);
  const std::string name = formatted("the daily note of {} ({})", when_text({day}), place.path);
  if (const std::string text = as_entry(context, arguments.text("text")); !text.empty()) {
    const std::string heading = arguments.text("heading");
    add_to(context.draft, place, [&](const Document& note) {
      return heading.empty() ? appended(note, text) : appended_under(note, heading, text);
    });
    return {"Add to " + name};
  }
  if (place.first_text) {
    context.draft.create(place.path, *place.first_text);
    return {"Start " + name};
  }
  const auto note = context.draft.note(place.path);
  Range range = whole(note->document);
  const bool is_cut = range.size() > context.room;
  range.end = range.start + clip(note->document.slice(range), context.room).size();
  return {"Open " + name,
          formatted("{} exists.{}", place.path,
                    is_cut ? " This is its start; read_note gives the rest." : ""),
          {span_at(context.vault.writable().root, note, range)}};
}

Outcome capture(ToolContext& context, const Arguments& arguments) {
  const ReceivingNote inbox = destination_named(context, "inbox");
  std::string text = as_entry(context, arguments.text("text"));
  if (text.empty()) fail(Fault::usage, "there is no text to capture");
  const bool is_one_line = text.find_first_of("\r\n") == std::string::npos;
  if (is_one_line && !text.starts_with("- ") && !text.starts_with("# ")) text = "- " + text;
  add_to(context.draft, inbox, [&](const Document& note) { return appended(note, text); });
  return {formatted("Capture in {}", without_extension(inbox.path))};
}

std::vector<std::string> open_templates(const ToolContext& context) {
  const Path& root = context.vault.writable().root;
  std::vector<std::string> paths = template_paths(root);
  std::erase_if(paths, [&](const std::string& path) {
    return context.vault.is_closed(path) ||
           context.vault.is_closed(canonical(root / path).lexically_relative(root).native());
  });
  return paths;
}

std::string listed(const std::vector<std::string>& templates, std::size_t room) {
  if (templates.empty()) return "this vault has no templates";
  const std::string all = join(templates, ", ");
  return formatted("the templates are: {}{}", clip(all, room), all.size() > room ? "…" : "");
}

Outcome list_templates(ToolContext& context, const Arguments&) {
  return {"List the templates", "T" + listed(open_templates(context), context.room).substr(1)};
}

Outcome create_from_template(ToolContext& context, const Arguments& arguments) {
  const std::vector<std::string> all = open_templates(context);
  const std::string wanted = fold(trim(arguments.text("template")));
  std::vector<std::string> fitting = all;
  std::erase_if(fitting, [&](std::string_view path) {
    const std::array names = {path, without_extension(path), file_name(path),
                              without_extension(file_name(path))};
    return !std::ranges::contains(names, wanted, fold);
  });
  if (fitting.size() != 1) {
    fail(Fault::not_found, "{} template is called {}; {}", fitting.empty() ? "no" : "more than one",
         clip(wanted, 100), listed(fitting.empty() ? all : fitting, context.room));
  }
  const std::string& source = fitting.front();
  std::string path(trim(arguments.text("path")));
  if (path.empty() || path.ends_with('/')) fail(Fault::usage, "give the new note a name");
  const std::string extension = Path(source).extension();
  if (!format_of(path) || format_of(path) == Format::code) path += extension;
  if (format_of(path) != format_of(source))
    fail(Fault::usage, "a note from {} must end in {}", source, extension);
  const ReceivingNote place{path, from_template(context.vault.writable().root, source,
                                                without_extension(file_name(path)), local_now())};
  const std::string text = arguments.text("text");
  add_to(context.draft, place, [&](const Document& note) {
    return trim(text).empty() ? Splice() : appended(note, text);
  });
  return {formatted("Create {} from the template {}", context.draft.files().back().path,
                    without_extension(file_name(source)))};
}

}  // namespace

std::vector<Tool> task_tools() {
  return {
      add_task_tool(),
      update_task_tool(),
      {"daily_note",
       "Open a day's note, starting it if needed, or add text to it.",
       Effect::write,
       {{"day", "Such as: yesterday. Default today"},
        {"text", "To add"},
        {"heading", "To add it under"}},
       open_or_append_daily},
      {"capture", "Jot something down in the inbox.", Effect::write, {{"text", "", true}}, capture},
      {"list_templates", "List the note templates.", Effect::read, {}, list_templates},
      {"create_from_template",
       "Create a note from a template.",
       Effect::write,
       {{"template", "", true}, {"path", "Of the new note", true}, {"text", "To add at its end"}},
       create_from_template}};
}

}  // namespace ibid
