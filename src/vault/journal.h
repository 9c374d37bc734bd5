#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "vault/disk.h"

namespace ibid {

// A splice as it was made, with enough around it to find it again in a file that has since changed.
struct Hunk {
  std::size_t start = 0;  // In the file after the change.
  std::string removed;
  std::string inserted;
  std::string lead;
  std::string trail;
};

// What a change does to one file. An empty hash stands for no file.
struct FileChange {
  std::string path;
  std::string hash_before;
  std::string hash_after;
  int new_folders = 0;  // How many of the path's last folders were made for it.
  std::vector<Hunk> hunks;
};

struct JournalEntry {
  enum class State { pending, applied, undone };

  std::int64_t id = 0;
  State state = State::pending;
  std::string author;
  std::string action;
  std::int64_t undoes = 0;  // The change that this one takes back, if it does.
  std::vector<FileChange> files;
};

// One vault's recent changes, for undo and for recovery. Only the holder of the vault's write lock
// opens it. Of each author's each action, it keeps the last 200 changes, or as many of those as fit
// in 20 MB and at least one, so that frequent saves push out nothing but older saves.
class Journal {
 public:
  // Migrates an older journal. Refuses, untouched, one written by a newer release.
  Journal(const Path& folder, Disk& disk);

  // Records it as pending, durably, and sets its id.
  void begin(JournalEntry& entry);
  void finish(const JournalEntry& entry);
  void abandon(const JournalEntry& entry);

  std::optional<JournalEntry> find(std::int64_t id);
  std::optional<JournalEntry> pending();

 private:
  void commit(Transaction& transaction);

  Path file_;
  Disk& disk_;
  Database database_;
};

}  // namespace ibid
