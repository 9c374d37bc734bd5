#include "tools/reading/reach.h"

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "index/fact_terms.h"

namespace ibid {
namespace {

std::string folder_named(const ToolContext& context, std::string_view given) {
  given = trim(given);
  if (given.empty() || given == "/" || given == ".") return "";
  const Path& root = context.vault.writable().root;
  std::string folder = existing_spelling(root, context.draft.checked(given));
  std::error_code missing;
  if (!is_directory(root / folder, missing) || !is_open_folder(context.draft, folder)) {
    fail(Fault::not_found, "there is no folder {}; list_notes shows the folders", given);
  }
  return folder;
}

NoteMask notes_with_property(const Snapshot& snapshot, std::string_view text) {
  const std::size_t sign = std::min(text.find_first_of("=:"), text.size());
  const std::string_view name = trim(text.substr(0, sign));
  std::string_view value = trim(text.substr(std::min(sign + 1, text.size())));
  if (value.starts_with("[[") && value.ends_with("]]")) value = value.substr(2, value.size() - 4);
  if (ascii_lower(name) == "type") {
    return notes_with(
        snapshot, value.empty() ? facts_start(FactKind::type) : facts_start(FactKind::type, value));
  }
  NoteMask notes(snapshot);
  for (const FactKind kind : {FactKind::property, FactKind::link}) {
    notes |= notes_with(snapshot,
                        value.empty() ? facts_start(kind, name) : facts_start(kind, name, value));
  }
  return notes;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

bool is_open_file(const Draft& draft, std::string_view path) try {
  draft.checked(path);
  return true;
} catch (const Error&) {
  return false;
}

// Some ignore rules hold only for a folder, so the question is about a note in it.
bool is_open_folder(const Draft& draft, const std::string& path) {
  return is_open_file(draft, path + "/note.md");
}

NotesInReach reach_of(const ToolContext& context, const Arguments& arguments) {
  NotesInReach reach{.snapshot = context.vault.index().snapshot(),
                     .folder = folder_named(context, arguments.text("folder"))};
  const Snapshot& snapshot = *reach.snapshot;
  const std::string start = reach.folder.empty() ? "" : reach.folder + '/';
  reach.notes = NoteMask(snapshot);
  for (const Snapshot::Part& part : snapshot.parts()) {
    for (std::uint32_t note = 0; note < part.segment.note_count(); ++note) {
      if (!snapshot.is_live(part.first_note + note)) continue;
      const std::string_view path = part.segment.path(note);
      if (path.starts_with(start) && !context.vault.is_closed(path)) {
        reach.notes.add(part.first_note + note);
      }
    }
  }
  if (!reach.folder.empty()) reach.words = " in " + reach.folder;
  if (std::string tag(trim(arguments.text("tag"))); !tag.empty()) {
    if (tag.starts_with('#')) tag.erase(0, 1);
    reach.notes &= notes_tagged(snapshot, tag);
    reach.words += " tagged #" + tag;
    reach.filtered = true;
  }
  if (const std::string property(trim(arguments.text("property"))); !property.empty()) {
    reach.notes &= notes_with_property(snapshot, property);
    reach.words += " with " + property;
    reach.filtered = true;
  }
  return reach;
}

Range shown_part(const Document& document) {
  Range range = whole(document);
  if (is_saved_answer(document) && document.front_matter) {
    range.start = std::min<std::size_t>(
        document.text.find_first_not_of("\r\n", document.front_matter->end), range.end);
  }
  return range;
}

Span span_in(const ToolContext& context, std::shared_ptr<const Note> note, Range range) {
  return span_at(context.vault.writable().root, std::move(note), range);
}

Range around(std::string_view text, Range range, Range part, std::uint32_t bytes) {
  if (range.size() <= bytes) return range;
  const Offset before = (bytes - std::min(bytes, part.size())) / 2;
  Offset start =
      std::min(part.start - std::min(before, part.start - range.start), range.end - bytes);
  while (start > range.start && continues_character(text[start])) --start;
  return {start, static_cast<Offset>(start + clip(text.substr(start), bytes).size())};
}

}  // namespace ibid
