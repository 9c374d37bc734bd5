#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/vault_access.h"

namespace ibid {

// What is to happen to one file or folder.
struct DraftedFile {
  enum class Kind { create, edit, move, remove, restore, make_folder, remove_folder };

  Kind kind = Kind::edit;
  std::string path;
  std::string to;  // Of a move.
  // Both are set if the text changes; `after` alone for a new file, and `before` for one that goes.
  std::optional<std::string> before;
  std::optional<std::string> after;
  bool unseen = false;  // It is ignored or closed, and only its links are mended.
};

// The vault as it would be after a tool's work. Tools read and write only this, so nothing reaches
// the disk before it is approved. Each path is checked (see checked_path), closed files are
// refused, and every message is one that a model can act on.
class Draft {
 public:
  // It starts from `below`, which must outlive it, or else from the disk.
  explicit Draft(VaultAccess& vault, const Draft* below = nullptr) : vault_(vault), below_(below) {}

  VaultAccess& vault() const { return vault_; }
  std::span<const DraftedFile> files() const { return files_; }
  const Draft* below() const { return below_; }
  // Where the files of each removed folder have gone; empty for the trash.
  const std::map<std::string, std::string>& emptied_folders() const { return emptied_; }

  // The path with slips of form mended, such as a leading slash or [[brackets]], and links
  // resolved.
  std::string checked(std::string_view path) const;
  bool has_file(std::string_view path) const;
  // The file that a model means by a path, a path without its extension, or a name or title that
  // only one note has. Throws Fault::not_found, naming notes that are close.
  std::string find(std::string_view name) const;
  // Of any format, by find().
  std::shared_ptr<const Note> note(std::string_view name) const;
  // The same for a note that can be written, whose Document::text is the file's very bytes.
  std::shared_ptr<const Note> editable(std::string_view name) const;

  // Throws Fault::conflict if the name is taken in any letter case. Its folders take the spelling
  // that they have on the disk. Returns its path.
  std::string create(std::string_view path, std::string bytes);
  // The splices count in a note that editable() has just given. The mask of one of the note's
  // credentials is written as that credential; any other new mask is refused, here and in create().
  void splice(const Note& note, std::span<const Splice> splices);
  // Any file. Later calls name it by the path that is returned.
  std::string move(std::string_view path, std::string_view to);
  void remove(std::string_view path);
  void restore(std::string_view path);
  void make_folder(std::string_view path);
  // If its files have been moved, `to` is where. The mark of a local-only folder goes with them.
  void remove_folder(std::string_view path, std::string_view to = {});

  // Without the checks, for a path that no model gave: the memory note, kArrangementPath, or a file
  // whose links are mended.
  std::optional<std::string> own_bytes(const std::string& path) const;
  void write_own(const std::string& path, std::string bytes);

 private:
  struct Whereabouts {
    enum class Kind { on_disk, drafted, gone } kind;
    std::string disk_path;
    const std::string* bytes = nullptr;
  };

  Whereabouts locate(const std::string& path) const;
  std::string free_path(std::string_view path, std::string_view own_path) const;
  std::optional<std::string> drafted_twin(const std::string& path) const;
  std::string unmasked(std::string bytes, std::string_view before) const;
  DraftedFile& add(DraftedFile file);

  VaultAccess& vault_;
  const Draft* below_;
  std::vector<DraftedFile> files_;
  std::map<std::string, std::string> emptied_;
  std::map<std::string, std::size_t> places_;  // Of each file, by every path that it has had.
};

// Makes the draft's changes as one change set, and returns its id. Edits that were made meanwhile
// stay; one that overlaps throws Fault::conflict, and nothing is written. `about` gives the author,
// action, task and summary.
std::int64_t apply_draft(const Draft& draft, ChangeSet about);

}  // namespace ibid
