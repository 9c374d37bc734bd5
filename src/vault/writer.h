#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vault/change_set.h"
#include "vault/journal.h"

namespace ibid {

// One file's part in a change, worked out in full.
struct PlannedFile {
  FileChange change;
  std::string bytes;  // What the file will hold.
};

// Holds a vault's write lock, and carries out changes in an order that a kill cannot spoil: the
// journal, then a draft beside each file, then the renames.
class Writer {
 public:
  // Waits for the lock, then settles what the last holder left pending.
  Writer(const WritableVault& vault, Disk& disk);

  Journal& journal() { return journal_; }
  // `entry` has no files yet. Returns its id.
  std::int64_t write(JournalEntry entry, const std::vector<PlannedFile>& files);

 private:
  Path draft_of(const JournalEntry& entry, const FileChange& file) const;
  std::vector<Path> new_folders(const FileChange& file) const;
  std::string hash_now(const FileChange& file) const;
  void put_in_place(const Path& draft, const std::string& path, const std::string& old_hash,
                    bool removes);
  bool reached_every_file(const JournalEntry& entry) const;
  void finish(const JournalEntry& entry);
  void roll_back(const JournalEntry& entry);

  Path root_;
  Disk& disk_;
  FileLock lock_;
  Journal journal_;
};

// The splices that take back these hunks in the very bytes that they left.
std::vector<Splice> reversal(const std::vector<Hunk>& hunks);

[[noreturn]] void fail_changed(std::string_view path);

}  // namespace ibid
