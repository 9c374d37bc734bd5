#include <algorithm>
#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/reading/page.h"
#include "tools/reading/reach.h"
#include "tools/reading/reading.h"
#include "tools/reading/times.h"

namespace ibid {
namespace {

constexpr std::size_t kMostEntries = 200;
constexpr std::size_t kMostRecent = 20;

std::string line_of(const NoteEntry& note) {
  const bool named_so = note.title == without_extension(file_name(note.path));
  return named_so ? note.path : formatted("{} \"{}\"", note.path, note.title);
}

// In no order.
std::vector<const NoteEntry*> entries_in(const ToolContext& context, const NotesInReach& reach,
                                         const NoteNames& names) {
  std::vector<std::string_view> passing;
  if (reach.filtered) {
    for (const std::uint32_t note : reach.notes.notes()) {
      passing.push_back(reach.snapshot->path(note));
    }
    std::ranges::sort(passing);
  }
  const std::string start = reach.folder.empty() ? "" : reach.folder + '/';
  std::vector<const NoteEntry*> entries;
  for (const NoteEntry& note : names.notes()) {
    if (reach.filtered ? std::ranges::binary_search(passing, std::string_view(note.path))
                       : note.path.starts_with(start) && !context.vault.is_closed(note.path)) {
      entries.push_back(&note);
    }
  }
  return entries;
}

// What lies right in the folder: folders, notes, and then other files.
void list_folder(const ToolContext& context, const std::string& folder,
                 std::span<const NoteEntry* const> entries, ResultPage& page) {
  const std::string start = folder.empty() ? "" : folder + '/';
  std::map<std::string, std::size_t, std::less<>> folders;
  std::map<std::string_view, const NoteEntry*> notes;
  for (const NoteEntry* note : entries) {
    const std::size_t slash = note->path.find('/', start.size());
    if (slash == std::string::npos) {
      notes[note->path] = note;
      continue;
    }
    const std::string_view below = std::string_view(note->path).substr(0, slash);
    const auto known = folders.find(below);
    ++(known == folders.end() ? folders[std::string(below)] : known->second);
  }
  std::set<std::string> others;
  std::error_code gone;
  for (const auto& entry :
       std::filesystem::directory_iterator(context.vault.writable().root / folder, gone)) {
    std::string path = start + entry.path().filename().native();
    if (folders.contains(path) || entry.is_symlink(gone)) continue;
    if (entry.is_directory(gone)) {
      if (is_open_folder(context.draft, path)) folders[std::move(path)] = 0;
    } else if (!format_of(path)) {
      others.insert(std::move(path));
    }
  }
  for (const auto& [path, count] : folders) {
    if (!page.add(formatted("{}/ ({})", path, count_of(count, "note")))) return;
  }
  for (const auto& [path, note] : notes) {
    if (!page.add(line_of(*note))) return;
  }
  for (const std::string& path : others) {
    if (is_open_file(context.draft, path) && !page.add(path)) return;
  }
}

Outcome list_notes(ToolContext& context, const Arguments& arguments) {
  const NotesInReach reach = reach_of(context, arguments);
  const auto names = context.vault.names();
  std::vector<const NoteEntry*> entries = entries_in(context, reach, *names);
  const bool recent = arguments.flag("recent");
  const std::string heading = formatted("{}{}{}:", count_of(entries.size(), "note"), reach.words,
                                        recent ? ", by their last change" : "");
  ResultPage page(context, arguments, recent ? kMostRecent : kMostEntries);
  if (!recent && !reach.filtered) {
    list_folder(context, reach.folder, entries, page);
  } else {
    const auto is_later = [recent](const NoteEntry* a, const NoteEntry* b) {
      return recent && a->written != b->written ? a->written < b->written : a->path > b->path;
    };
    std::ranges::make_heap(entries, is_later);
    for (; !entries.empty() && !page.is_full(); entries.pop_back()) {
      std::ranges::pop_heap(entries, is_later);
      const NoteEntry& note = *entries.back();
      page.add(recent ? formatted("{} {}", clock_text(note.written), line_of(note))
                      : line_of(note));
    }
  }
  return std::move(page).finish(formatted("List {}notes{}", recent ? "recent " : "", reach.words),
                                heading, formatted("There is no note{}.", reach.words));
}

}  // namespace

Tool list_notes_tool() {
  return {.name = "list_notes",
          .description = "List a folder, the notes with a tag or property, or the latest changed.",
          .parameters =
              {kFolder, kTag, kProperty, {.name = "recent", .type = Parameter::Type::flag}, kSkip},
          .run = list_notes};
}

}  // namespace ibid
