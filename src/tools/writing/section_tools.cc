#include <set>

#include "base/error.h"
#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"
#include "edits/definitions.h"
#include "edits/links_spelling.h"
#include "retrieval/links.h"
#include "tools/writing/writing.h"

namespace ibid {
namespace {

using Kind = WrittenLink::Kind;

std::string relative_to(std::string_view note, std::string_view path) {
  return (Path("/") / path).lexically_relative((Path("/") / note).parent_path());
}

// What a link in the note `from` must say to reach the file.
std::string target_for(const NoteNames& names, Kind kind, std::string_view from,
                       std::string_view file) {
  if (kind != Kind::name) return relative_to(from, file);
  const std::string_view stem = file.ends_with(".md") ? without_extension(file) : file;
  const NoteEntry* found = names.resolve(from, file_name(stem));
  return std::string(found != nullptr && found->path == file ? file_name(stem) : stem);
}

// Keeps the links in the note leading where they do, when its text is put into `to`.
Splices links_carried(const NoteNames& names, const Document& note, std::string_view to) {
  Splices splices;
  for (const WrittenLink& link : written_links(note)) {
    if (link.kind == Kind::card) continue;
    const NoteEntry* was = names.resolve(note.path, link.target);
    if (was == nullptr) continue;
    // Other programs follow only a true relative path.
    const bool is_relative = link.kind != Kind::name && Path(link.target).lexically_normal() ==
                                                            relative_to(note.path, was->path);
    if (!is_relative && names.resolve(to, link.target) == was) continue;
    const std::string target = target_for(names, link.kind, to, was->path);
    if (target != Path(link.target).lexically_normal()) {
      splices.push_back(retargeted(note, link, target));
    }
  }
  return splices;
}

// Alike for a heading and for the slug that an address makes of it.
std::string place_key(std::string_view name) {
  std::string key = fold(name.substr(name.rfind('#') + 1));
  std::erase_if(key, [](char c) { return is_ascii(c) && !is_alnum(c); });
  return key;
}

// A section on its way to another note, and the links to its headings and blocks.
class SectionMove {
 public:
  SectionMove(ToolContext& context, const Note& source, Range range, std::string to)
      : context_(context), names_(context.vault.names()), from_(source.path), to_(std::move(to)) {
    const Document& note = source.document;
    for (const Block& block : overlapping(note.blocks, range)) {
      if (block.kind == BlockKind::heading) places_.insert(place_key(heading_text(note, block)));
    }
    for (const Anchor& anchor : overlapping(note.anchors, range)) places_.insert("^" + anchor.name);
  }

  // `note` is the section alone.
  std::string carried_text(const Document& note) const {
    Splices splices = links_carried(*names_, note, to_);
    for (const Link& link : note.links) {
      if (!leads_to_source(note, link)) continue;
      if (link.target.empty() && !leads_in(link))
        splices.push_back(redirected(note, link, to_, from_));
    }
    std::ranges::sort(splices, {}, &Splice::start);
    return spliced(note.text, splices);
  }

  // Once both notes are drafted.
  void mend_links() const {
    std::set<std::string> paths{from_, to_};
    const auto snapshot = context_.vault.index().snapshot();
    for (const Span& block : find_backlinks("", *snapshot, *names_, from_, SIZE_MAX).blocks) {
      if (!context_.vault.is_closed(block.note->path)) paths.insert(block.note->path);
    }
    for (const std::string& path : paths) {
      if (format_of(path) != Format::markdown && format_of(path) != Format::html) continue;
      if (!context_.draft.has_file(path)) continue;
      const auto note = context_.draft.note(path);
      Splices splices;
      for (const Link& link : note->document.links) {
        if (!leads_to_source(note->document, link) || !leads_in(link)) continue;
        splices.push_back(redirected(note->document, link, path, to_));
      }
      if (!note->document.transcoded) context_.draft.splice(*note, splices);
    }
  }

 private:
  bool leads_to_source(const Document& note, const Link& link) const {
    if (link.external || link.syntax == Link::Syntax::block_reference) return false;
    if (link.target.empty()) return note.path == from_;
    const NoteEntry* found = names_->resolve(note.path, link.target);
    return found != nullptr && found->path == from_;
  }

  bool leads_in(const Link& link) const {
    if (!link.block.empty()) return places_.contains("^" + link.block);
    return !link.heading.empty() && places_.contains(place_key(link.heading));
  }

  Splice redirected(const Document& note, const Link& link, std::string_view from,
                    std::string_view file) const {
    const Kind kind = link.syntax == Link::Syntax::wiki ? Kind::name : Kind::address;
    return retargeted(
        note, {kind, link.target, link.target_range, link.range, link.syntax == Link::Syntax::html},
        target_for(*names_, kind, from, file));
  }

  ToolContext& context_;
  std::shared_ptr<const NoteNames> names_;
  std::string from_;
  std::string to_;
  std::set<std::string> places_;
};

Outcome move_section(ToolContext& context, const Arguments& arguments) {
  Draft& draft = context.draft;
  const auto source = note_to_edit(context, arguments);
  const Document& note = source->document;
  const std::string heading = arguments.text("heading");
  const std::string before(trim(arguments.text("before")));
  const std::string to(trim(arguments.text("to")));
  const auto target = to.empty() ? source : draft.editable(to);
  const std::string place = before.empty() ? "the end" : formatted("before \"{}\"", brief(before));
  if (target->path == source->path) {
    draft.splice(*source, section_moved(note, heading, before));
    return {.summary = formatted("Move \"{}\" in {} to {}", brief(heading), note.path, place)};
  }
  const Section section = find_section(note, heading);
  if (target->document.format != note.format) {
    fail(Fault::usage, "a section moves only between notes of one format");
  }
  const SectionMove move(context, *source, section.range, target->path);
  const PartedSection parted = section_parted(note, section, target->document);
  const std::string text = move.carried_text(parted.leaving);
  draft.splice(*target, Splices{section_inserted(target->document, text, before)});
  draft.splice(*source, parted.removal);
  move.mend_links();
  return {.summary = formatted("Move \"{}\" from {} to {}{}", brief(heading), note.path,
                               target->path, before.empty() ? "" : ", " + place)};
}

std::string free_copy_name(const Draft& draft, const Path& path) {
  for (int number = 1;; ++number) {
    const std::string name =
        formatted("{} copy{}{}", path.stem().native(), number == 1 ? "" : formatted(" {}", number),
                  path.extension().native());
    std::string copy = Path(path).replace_filename(name);
    if (!draft.has_file(existing_spelling(draft.vault().writable().root, copy))) return copy;
  }
}

Outcome duplicate_note(ToolContext& context, const Arguments& arguments) {
  const auto note = note_to_edit(context, arguments);
  const Path from = note->path;
  const std::string given(trim(arguments.text("to")));
  Path to = given.empty() ? free_copy_name(context.draft, from) : context.draft.checked(given);
  std::error_code missing;
  if (given.ends_with('/') || is_directory(context.vault.writable().root / to, missing)) {
    to /= from.filename();
  }
  if (!format_of(to.native())) to += from.extension();
  const Document& document = note->document;
  if (format_of(to.native()) != document.format) {
    fail(Fault::usage, "the copy's name must end in {}", from.extension().native());
  }
  const Splices links = links_carried(*context.vault.names(), document, to.native());
  const std::string path = context.draft.create(to.native(), spliced(document.text, links));
  return {.summary = formatted("Copy {} to {}", note->path, path)};
}

}  // namespace

std::vector<Tool> section_tools() {
  return {
      {.name = "duplicate_note",
       .description = "Copy a note.",
       .effect = Effect::write,
       .parameters = {{"path", "", true}, {"to", "The copy's path"}},
       .run = duplicate_note},
      {.name = "move_section",
       .description = "Move a heading with its text, within its note or to another.",
       .effect = Effect::write,
       .parameters = {{"path", "", true},
                      {"heading", "", true},
                      {"to", "Another note"},
                      {"before", "The heading to put it before; by default, the end"}},
       .run = move_section},
  };
}

}  // namespace ibid
