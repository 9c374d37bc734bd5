#pragma once

#include "vault/journal.h"
#include "vault/steps.h"

namespace ibid {

// Holds a vault's write lock, and carries out changes in an order that a kill cannot spoil: the
// journal, then a draft beside each file, then the renames of each phase, which the journal
// announces.
class Writer {
 public:
  // In the vault's data folder. Its time is that of the last change.
  static constexpr const char* kLockName = "write.lock";

  // Waits for the lock, then settles what the last holder left pending.
  Writer(WritableVault vault, Disk& disk);

  Journal& journal() { return journal_; }
  // Returns its id.
  std::int64_t write(JournalEntry entry);
  // The same for a change that another program has made already.
  std::int64_t record(JournalEntry entry);

 private:
  void touch_lock() const;
  void prepare(const JournalEntry& entry, const Phases& phases);
  void sync_folders(const std::vector<Rename>& steps);
  void finish(JournalEntry& entry, const Phases& phases);
  void roll_back(JournalEntry& entry, const Phases& phases);

  WritableVault vault_;
  Disk& disk_;
  FileLock lock_;
  Journal journal_;
};

}  // namespace ibid
