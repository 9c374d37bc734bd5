#pragma once

#include <array>
#include <vector>

#include "vault/journal.h"

namespace ibid {

// One rename, after which the disk alone shows that it was made.
struct Rename {
  enum class Kind {
    write,  // `from` is a draft with the file's `after`.
    move,
    park,  // `to` is a hidden name, on the way to a path that is not free yet, or to being erased.
  };

  Kind kind;
  const FileChange* file;
  Path from;
  Path to;
};

// No two steps of a phase share a path. In order: new bytes for files in the vault; files leave
// their paths; files arrive; new bytes for those that came from the trash.
using Phases = std::array<std::vector<Rename>, 4>;

// The same for the same entry, which must outlive them.
Phases phases_of(const WritableVault& vault, const JournalEntry& entry);

// These three are for a step whose phase has begun, and whose draft has been written.
void take_step(const Rename& step, Disk& disk);
bool was_taken(const Rename& step);
// Does nothing if it was not taken, or has been taken back. What others wrote since stays.
void take_back(const Rename& step, Disk& disk);

[[noreturn]] void fail_changed(std::string_view path);

}  // namespace ibid
