#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "edits/properties.h"
#include "edits/typed_links.h"
#include "grounding/saved/link_writer.h"
#include "index/fact_terms.h"
#include "tools/writing/linking.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

// Null if the note as a whole is meant.
const Block* line_of(const Document& note, const Arguments& arguments) {
  const std::string words = arguments.text("line");
  return trim(words).empty() || words == "0" ? nullptr : &block_named(note, words);
}

std::string place_of(const Document& note, const Block* line) {
  if (line == nullptr) return "in " + note.path;
  return formatted("on \"{}\" in {}", brief(readable_text(note, line->content)), note.path);
}

Outcome set_property(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const Document& document = note->document;
  const std::string name = arguments.text("name");
  const PropertyValue value = property_value(arguments.text("value"));
  const std::string text = join(value.items, ", ");
  const Block* line = line_of(document, arguments);
  const Conventions conventions = conventions_of(context);
  context.draft.splice(*note, line ? field_set(document, conventions, *line, name, text)
                                   : property_set(document, conventions, name, value));
  return {.summary =
              formatted("Set {} to \"{}\" {}", brief(name), brief(text), place_of(document, line))};
}

Outcome remove_property(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const Document& document = note->document;
  const std::string name = arguments.text("name");
  const Block* line = line_of(document, arguments);
  const Splices splices =
      line ? field_removed(document, *line, name) : property_removed(document, name);
  if (splices.empty()) {
    fail(Fault::not_found, "there is no property {} {}", brief(name), place_of(document, line));
  }
  context.draft.splice(*note, splices);
  return {.summary = formatted("Remove the property {} {}", brief(name), place_of(document, line))};
}

// As the note or the vault spells it. A vault that declares its link types gets no new one.
std::string link_type(const Snapshot& snapshot, const Document& note, std::string_view given) {
  const std::string key = facts_start(FactKind::link, given);
  const auto is_meant = [&](std::string_view name) {
    return facts_start(FactKind::link, name) == key;
  };
  for (const Link& link : note.links) {
    if (!link.property.empty() && is_meant(link.property)) return link.property;
  }
  for (const Property& property : note.properties) {
    if (property.of_note && is_meant(property.name)) return property.name;
  }
  std::vector<std::string> declared;
  for (const LinkType& type : declarations_of(snapshot).link_types()) {
    if (is_meant(type.name)) return type.name;
    declared.push_back(type.name);
  }
  if (const auto used = find_fact(snapshot, key)) return std::string(used->name);
  if (declared.empty()) return std::string(given);
  fail(Fault::usage, "the vault's ontology has no link type {}; it has {}", brief(given),
       join(declared, ", "));
}

LinkTest leading_to(const Draft& draft, const Note& note, const Note& target) {
  return [names = draft.vault().names(), &note, &target](const Link& link) {
    // A note that is only drafted has no name in the index yet.
    const NoteEntry* found = names->resolve(note.path, link.target);
    if (found != nullptr) return found->path == target.path;
    const std::string_view name = file_name(target.path);
    return file_name(link.target) == without_extension(name) || file_name(link.target) == name;
  };
}

Outcome link_notes(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const auto target = context.draft.note(arguments.text("to"));
  const std::string type =
      link_type(*context.vault.index().snapshot(), note->document, trim(arguments.text("type")));
  const std::string words = formatted("{} {} {}", note->path, brief(type), target->path);
  if (!arguments.flag("remove")) {
    draft_link(context.draft, *note, type, *target);
    return {.summary = "Add the link: " + words};
  }
  if (!draft_unlink(context.draft, *note, type, *target)) {
    fail(Fault::not_found, "there is no link {}", words);
  }
  return {.summary = "Remove the link: " + words};
}

}  // namespace

void draft_link(Draft& draft, const Note& note, std::string_view type, const Note& target) {
  const auto snapshot = draft.vault().index().snapshot();
  const Conventions& conventions = snapshot->conventions();
  const std::string_view name = without_extension(file_name(target.path));
  const std::string& title = target.document.title;
  const bool by_title = conventions.logseq && note.document.format == Format::markdown;
  // Logseq knows a page by its title property or its file's name, and not by a heading.
  const bool is_titled =
      target.document.title_from_name ||
      std::ranges::contains(target.document.properties, "title", &Property::name);
  const std::string markdown =
      by_title
          ? formatted("[[{}]]", is_titled ? std::string_view(title) : name)
          : LinkWriter(snapshot, conventions, note.path).link({target.path, title}, name, false);
  draft.splice(note, typed_link_added(note.document, conventions, type, markdown,
                                      leading_to(draft, note, target)));
}

bool draft_unlink(Draft& draft, const Note& note, std::string_view type, const Note& target) {
  const Splices splices = typed_link_removed(note.document, type, leading_to(draft, note, target));
  if (!splices.empty()) draft.splice(note, splices);
  return !splices.empty();
}

std::vector<Tool> property_tools() {
  constexpr Parameter kLine{"line", "Words of one line or task, if not for the whole note"};
  return {
      {.name = "set_property",
       .description = "Set a property of a note, such as status.",
       .effect = Effect::write,
       .parameters = {{"path", "", true},
                      {"name", "", true},
                      {"value", "A list is [a, b]", true, Parameter::Type::text_or_list},
                      kLine},
       .run = set_property,
       .everyday = true},
      {.name = "remove_property",
       .description = "Remove a property from a note.",
       .effect = Effect::write,
       .parameters = {{"path", "", true}, {"name", "", true}, kLine},
       .run = remove_property},
      {.name = "link_notes",
       .description = "Add or remove a typed link from one note to another.",
       .effect = Effect::write,
       .parameters = {{"path", "", true},
                      {"type", "Such as depends_on", true},
                      {"to", "", true},
                      {"remove", "", false, Parameter::Type::flag}},
       .run = link_notes},
  };
}

}  // namespace ibid
