#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/draft.h"
#include "vault/trash.h"

// What happens to whole files and folders, for the tools and for the tree alike. Each draft_
// function returns a summary, which names no ignored or closed file.
namespace ibid {

struct FileOrFolder {
  std::string path;
  bool is_folder = false;
};

// These throw Fault::not_found. A path that is exact wins over a note that goes by the name.
FileOrFolder find_file_or_folder(const Draft& draft, std::string_view name);
std::string find_folder(const Draft& draft, std::string_view name);
// Whether that is a way to say the vault's own folder.
bool is_top(std::string_view folder);

// The path that `to` means for it: `to` may be a folder, a path without the extension, or a bare
// name for the same folder.
std::string destination_of(const Draft& draft, const FileOrFolder& from, std::string_view to);

struct Relocation {
  FileOrFolder from;
  std::string to;  // The whole new path.
};

// With every link, pin, icon and order following. What is ignored, hidden, closed or excluded in a
// folder stays where it is.
std::string draft_moves(Draft& draft, std::span<const Relocation> relocations,
                        const std::stop_token& stop);
std::string draft_deletion(Draft& draft, std::span<const FileOrFolder> places);
std::string draft_folder(Draft& draft, std::string_view path);

// Those that the draft may name, the newest first.
std::vector<TrashedFile> deleted_files(const Draft& draft);
// Each name is that of a deleted file, or of a folder with such.
std::string draft_restoring(Draft& draft, std::span<const std::string> names);

// "a, b, c and 4 more"
std::string some_of(const std::vector<std::string>& names);

}  // namespace ibid
