#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "vault/journal.h"
#include "vault/spelling.h"

namespace ibid {

// The vault as a change would leave it, worked out step by step without writing to it. However many
// steps a file goes through, it ends as one FileChange. Paths have been checked and resolved.
class ChangePlan {
 public:
  struct File : FileChange {
    std::string left;  // The path that it has left, if `to` is empty.
    bool is_trashed = false;
  };

  ChangePlan(const WritableVault& vault, Journal& journal)
      : vault_(vault), journal_(journal), spellings_(vault.root) {}

  // Null if there would be none.
  File* file_at(const std::string& path);
  const std::string& bytes(File& file);
  std::string hash(const File& file) const;

  // Those that give a file a path throw Fault::conflict if it is taken, in any letter case.
  void create(const std::string& path, std::string bytes);
  void move(File& file, const std::string& to);
  void trash(File& file);
  void erase(File& file);
  // From the trash, or else from the journal. False if neither has it.
  bool restore(const Deletion& deletion);
  // Takes back a trash() or erase() of this plan. False if there was none.
  bool revive(const std::string& path, const std::string& hash);
  void make_folder(const std::string& path);
  void remove_folder(const std::string& path);

  // The folder as the disk or this plan spells it.
  std::string known_spelling(const std::string& folder);

  // Chooses the places in the trash. The plan is spent.
  JournalEntry entry(Change about);

 private:
  void require_free(const std::string& path, const File* own = nullptr);
  void put(File& file, const std::string& path);
  void take(File& file);
  Path source_of(const File& file) const;
  void keep_text(File& file, std::uint64_t& room) const;

  const WritableVault& vault_;
  Journal& journal_;
  Spellings spellings_;
  std::deque<File> files_;
  std::map<std::string, File*> at_;  // Null where a file has left.
  std::multimap<std::string, File*> gone_;
  std::map<std::string, std::string> new_paths_;    // Of files, by spelling_key().
  std::map<std::string, std::string> new_folders_;  // The same.
  std::set<std::string> removed_folders_;
  std::set<Path> used_trash_;
};

// Where the file is on the disk, which is not in the vault for kArrangementPath.
Path location_of(const WritableVault& vault, const std::string& path);

}  // namespace ibid
