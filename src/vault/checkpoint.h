#pragma once

#include <string>
#include <vector>

#include "base/progress.h"
#include "vault/journal.h"

namespace ibid {

// Lets another program write into a vault, and makes what it did a task that can be undone. If this
// is never finished, as after a kill, the vault's next writer finishes it. One at a time in a
// vault.
class Checkpoint {
 public:
  struct Outcome {
    std::vector<JournalEntry> changes;  // The oldest first.
    std::vector<std::string> beyond_undo;
  };

  // Waits for an earlier one, then copies what is not copied yet.
  Checkpoint(WritableVault vault, std::string task, const std::string& program,
             const Monitor& monitor);

  // Deletes the copy of the vault's files, unless a turn still needs it.
  static void discard_copy(const WritableVault& vault);

  // The files that are too large to copy.
  std::size_t uncovered() const { return uncovered_; }
  // Call it every second or so, on any thread.
  void pulse() const;
  // Once the program has ended.
  Outcome finish();

 private:
  WritableVault vault_;
  std::string task_;
  FileLock lock_;
  std::size_t uncovered_ = 0;
};

}  // namespace ibid
