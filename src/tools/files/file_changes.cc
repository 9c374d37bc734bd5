#include "tools/files/file_changes.h"

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"
#include "tools/files/arrangement.h"
#include "tools/files/mending.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

constexpr std::size_t kMostFiles = 5'000;
constexpr std::size_t kMostNamed = 3;

// What goes with a folder, and how much of it stays.
struct Contents {
  std::vector<std::string> files;
  std::vector<std::string> folders;  // Its own first.
  std::size_t staying = 0;
};

void check_count(std::size_t files) {
  if (files > kMostFiles) {
    fail(Fault::limit, "that is more than {}; take one folder in it at a time",
         count_of(kMostFiles, "file"));
  }
}

Contents contents_of(const Draft& draft, const std::string& folder) {
  const VaultFiles inside = files_in(draft, folder);
  check_count(inside.files.size());
  const auto snapshot = draft.vault().index().snapshot();
  Contents contents{.folders = {folder},
                    .staying = inside.ignored.size() + inside.untouched.size()};
  for (const std::string& path : inside.files) {
    if (is_open(draft, path) && !snapshot->conventions().excludes(path)) {
      contents.files.push_back(path);
    } else {
      ++contents.staying;
    }
  }
  for (const std::string& path : inside.folders) {
    if (is_open(draft, path) && !snapshot->conventions().excludes(path)) {
      contents.folders.push_back(path);
    }
  }
  for (const std::string& path : contents.folders) {
    contents.staying -= inside.untouched.count(path_in(path, kLocalOnlyMark));
  }
  if (contents.files.empty() && contents.staying > 0) {
    fail(Fault::usage, "{} holds only ignored, excluded or hidden files, which stay", folder);
  }
  return contents;
}

std::string what_stays(std::size_t count) {
  if (count == 0) return "";
  return formatted(". {} {}", count_of(count, "ignored, excluded or hidden file"),
                   count == 1 ? "stays where it is" : "stay where they are");
}

std::string_view extension_of(std::string_view path) {
  return path.substr(without_extension(path).size());
}

// "Node.js" and "v1.2" are names for a note, and "a.txt" is one for another kind of file.
bool gives_extension(std::string_view to, std::string_view from) {
  const std::string_view extension = extension_of(to);
  if (ascii_lower(extension) == ascii_lower(extension_of(from))) return !extension.empty();
  const auto format = format_of(to);
  if (extension.empty() || (format && format != Format::code)) return !extension.empty();
  return format == format_of(from) && extension.size() > 1 && extension.size() <= 5 &&
         std::ranges::all_of(extension.substr(1), is_alnum) && !is_digit(extension[1]);
}

void check_name(std::string_view path) {
  const auto is_control = [](char c) { return is_ascii(c) && (c < ' ' || c == '\x7F'); };
  if (!is_utf8(path) || std::ranges::any_of(path, is_control) || path.contains('\\')) {
    fail(Fault::usage, "a name cannot hold a backslash, a line break or another control character");
  }
  for (const std::string_view name : split(path, '/')) {
    if (name != trim(name)) fail(Fault::usage, "a name cannot start or end with a space");
  }
}

void check_parents(const Draft& draft, const std::string& path) {
  for (std::string folder = parent_of(path); !folder.empty(); folder = parent_of(folder)) {
    if (draft.has_file(folder)) fail(Fault::conflict, "{} is a file, not a folder", folder);
  }
}

// A move must neither show what was kept out of the index, nor put a note out of sight.
void check_move(const Draft& draft, const std::string& from, const std::string& to,
                const Conventions& conventions) {
  const auto was = conventions.excludes(from);
  const auto would_be = conventions.excludes(to);
  if (was && !would_be) fail(Fault::usage, "{} is left out ({}), so it stays there", from, *was);
  if (would_be && !was) fail(Fault::usage, "{} would be left out of the notes ({})", to, *would_be);
  const auto is_prose = [](auto format) {
    return format == Format::markdown || format == Format::text;
  };
  const auto is_drawing = [](std::string_view path) {
    return ascii_lower(path).ends_with(".excalidraw.md");
  };
  const bool same_kind = format_of(from) == format_of(to);
  if (is_drawing(from) != is_drawing(to) ||
      (!same_kind && !(is_prose(format_of(from)) && is_prose(format_of(to))))) {
    fail(Fault::usage, "a new name cannot make {} another kind of file; keep its ending", from);
  }
  if (!same_kind) draft.note(from);
}

class Moving {
 public:
  explicit Moving(Draft& draft) : draft_(draft), snapshot_(draft.vault().index().snapshot()) {}

  Moves moves;
  std::size_t staying = 0;

  void add(const Relocation& relocation) {
    const std::string& from = relocation.from.path;
    check_name(relocation.to);
    const std::string to = draft_.checked(relocation.to);
    check_parents(draft_, to);
    if (relocation.from.is_folder) {
      add_folder(from, to);
    } else {
      add_file(from, to);
    }
  }

 private:
  void add_file(const std::string& from, const std::string& to) {
    check_move(draft_, from, to, snapshot_->conventions());
    moves[from] = draft_.move(from, to);
    check_count(moves.size() / 2);
  }

  void add_folder(const std::string& from, const std::string& wanted) {
    if (ascii_lower(from) == ascii_lower(wanted)) {
      fail(Fault::usage, "to change only the case of {}, give it another name first", from);
    }
    const Path& root = draft_.vault().writable().root;
    const std::string to = existing_spelling(root, wanted);
    if (lies_in(to, from)) fail(Fault::usage, "{} cannot go into itself", from);
    if (has_folder(draft_, to) || draft_.has_file(to)) {
      fail(Fault::conflict, "{} already exists; choose another name", to);
    }
    const Contents contents = contents_of(draft_, from);
    staying += contents.staying;
    std::set<std::string> filled;
    for (const std::string& file : contents.files) {
      add_file(file, to + file.substr(from.size()));
      for (auto up = parent_of(file); !up.empty(); up = parent_of(up)) filled.insert(up);
    }
    for (const std::string& folder : contents.folders) {
      const std::string& moved = moves[folder] = to + folder.substr(from.size());
      if (!filled.contains(folder)) draft_.make_folder(moved);
      draft_.remove_folder(folder, moved);
    }
  }

  Draft& draft_;
  const std::shared_ptr<const Snapshot> snapshot_;
};

// A folder takes along what is in it.
std::vector<Relocation> outermost(std::span<const Relocation> all) {
  std::set<std::string> paths;
  for (const Relocation& one : all) paths.insert(one.from.path);
  std::set<std::string> seen;
  std::vector<Relocation> kept;
  for (const Relocation& one : all) {
    std::string up = parent_of(one.from.path);
    while (!up.empty() && !paths.contains(up)) up = parent_of(up);
    if (up.empty() && seen.insert(one.from.path).second) kept.push_back(one);
  }
  return kept;
}

}  // namespace

std::string some_of(const std::vector<std::string>& names) {
  if (names.size() <= kMostNamed + 1) return join(names, ", ");
  return formatted("{} and {} more", join({names.begin(), names.begin() + kMostNamed}, ", "),
                   names.size() - kMostNamed);
}

bool is_top(std::string_view folder) {
  return trim(folder).find_first_not_of("./") == std::string_view::npos && !folder.contains("..");
}

std::string find_folder(const Draft& draft, std::string_view name) {
  if (is_top(name)) fail(Fault::usage, "name a folder inside the vault");
  std::string path = draft.checked(name);
  if (has_folder(draft, path)) return path;
  std::string spelled = draft.checked(existing_spelling(draft.vault().writable().root, path));
  if (!has_folder(draft, spelled)) fail(Fault::not_found, "there is no folder {}", path);
  return spelled;
}

FileOrFolder find_file_or_folder(const Draft& draft, std::string_view name) {
  if (is_top(name)) fail(Fault::usage, "name a note or a folder inside the vault");
  const std::string path = draft.checked(name);
  if (has_folder(draft, path)) return {path, true};
  return {draft.find(name)};
}

std::string destination_of(const Draft& draft, const FileOrFolder& from, std::string_view to) {
  const std::string_view name = file_name(from.path);
  if (trim(to).empty()) fail(Fault::usage, "give the new name, or a folder; / is the top folder");
  if (is_top(to)) return std::string(name);
  const bool is_bare = !to.contains('/');
  const bool ends_in_slash = trim(to).ends_with('/');
  std::string path = draft.checked(to);
  if (ends_in_slash || (path != from.path && has_folder(draft, path))) return path_in(path, name);
  if (!from.is_folder && gives_extension(path, name)) return path;
  if (!from.is_folder) path += extension_of(name);
  return is_bare ? path_in(parent_of(from.path), path) : path;
}

std::string draft_moves(Draft& draft, std::span<const Relocation> relocations,
                        const std::stop_token& stop) {
  std::vector<Relocation> wanted = outermost(relocations);
  std::erase_if(wanted, [](const Relocation& one) { return one.from.path == one.to; });
  if (wanted.empty()) return "";
  const VaultFiles before = files_in(draft, "");
  Moving moving(draft);
  std::vector<std::string> names;
  for (const Relocation& one : wanted) {
    moving.add(one);
    names.push_back(one.from.path);
  }
  const std::string mended = mend_links(draft, moving.moves, before, stop);
  follow_moves(draft, moving.moves);
  const std::string& to = moving.moves.at(names.front());
  const std::string folder = parent_of(to).empty() ? "the top folder" : parent_of(to);
  const bool in_place = parent_of(to) == parent_of(names.front());
  return formatted("{} {}{} to {}{}{}", in_place ? "Rename" : "Move",
                   names.size() == 1 && wanted.front().from.is_folder ? "the folder " : "",
                   some_of(names), names.size() == 1 ? to : folder, mended,
                   what_stays(moving.staying));
}

std::string draft_deletion(Draft& draft, std::span<const FileOrFolder> places) {
  check_count(places.size());
  std::vector<Relocation> all;
  for (const FileOrFolder& place : places) all.push_back({place});
  std::vector<std::string> told;
  std::size_t staying = 0;
  for (const auto& [place, nowhere] : outermost(all)) {
    if (!place.is_folder) {
      draft.remove(place.path);
      told.push_back(place.path);
      continue;
    }
    const Contents contents = contents_of(draft, place.path);
    for (const std::string& file : contents.files) draft.remove(file);
    for (const std::string& folder : contents.folders) draft.remove_folder(folder);
    check_count(draft.files().size() / 2);
    staying += contents.staying;
    told.push_back(contents.files.empty() ? "the empty folder " + place.path
                                          : formatted("the folder {} with {}", place.path,
                                                      count_of(contents.files.size(), "file")));
  }
  return formatted("Move {} to the trash{}", some_of(told), what_stays(staying));
}

std::string draft_folder(Draft& draft, std::string_view path) {
  const std::string folder = draft.checked(path);
  check_name(folder);
  check_parents(draft, folder);
  // Rules that end in a slash apply only on the way to a file.
  draft.checked(folder + "/note.md");
  if (has_folder(draft, folder)) fail(Fault::conflict, "the folder {} already exists", folder);
  draft.make_folder(folder);
  return "Create the folder " + draft.files().back().path;
}

std::vector<TrashedFile> deleted_files(const Draft& draft) {
  std::vector<TrashedFile> files = trashed_files(draft.vault().writable());
  std::erase_if(files, [&](const TrashedFile& file) { return !is_open(draft, file.path); });
  return files;
}

std::string draft_restoring(Draft& draft, std::span<const std::string> names) {
  const std::vector<TrashedFile> deleted = deleted_files(draft);
  std::set<std::string> paths;
  for (const std::string& name : names) {
    const std::string path = draft.checked(name);
    const auto those = [&](const auto& is_meant) {
      std::vector<std::string> found;
      for (const TrashedFile& file : deleted) {
        if (is_meant(file.path)) found.push_back(file.path);
      }
      return found;
    };
    auto meant = those([&](const std::string& file) { return lies_in(file, path); });
    if (meant.empty()) {
      meant = those([&, end = '/' + fold(path)](const std::string& file) {
        const std::string folded = '/' + fold(file);
        return folded.ends_with(end) || without_extension(folded).ends_with(end);
      });
      if (meant.size() > 1) fail(Fault::usage, "give one path of these: {}", some_of(meant));
    }
    if (meant.empty()) fail(Fault::not_found, "{} is not among the deleted files", path);
    paths.insert(meant.begin(), meant.end());
  }
  for (const std::string& path : paths) draft.restore(path);
  return formatted("Restore {} from the trash", some_of({paths.begin(), paths.end()}));
}

}  // namespace ibid
