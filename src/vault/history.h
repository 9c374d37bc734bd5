#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vault/change_set.h"

// The changes that a vault's journal still holds, and taking them back.
namespace ibid {

inline constexpr const char* kUser = "user";

struct Change {
  std::int64_t id = 0;
  std::string author;
  std::string action;
  std::string task;
  std::string summary;
  std::int64_t time = 0;           // In seconds since 1970.
  std::vector<std::string> paths;  // Of its files and folders; both of a move. Ignored ones too.
  bool undone = false;
};

// Those of the task or, without one, those that are not the user's own. The newest first.
std::vector<Change> list_changes(const WritableVault& vault, const std::string& task = "");

struct RecentMoves {
  std::int64_t latest = 0;                                 // The id of the newest change.
  std::vector<std::pair<std::string, std::string>> moves;  // From and to, the oldest first.
};

// Those of the changes after that one, by anyone, and by undoing too.
RecentMoves moves_after(const WritableVault& vault, std::int64_t id);

// A number that differs after each change or undo, by any process. It costs one stat.
std::int64_t last_change_time(const WritableVault& vault);

struct UndoTarget {
  // With neither of these two, the newest change that is not the user's own and is not undone.
  std::int64_t change = 0;
  std::string task;
  bool whole_task = false;  // Also the other changes of that change's task.
};

// Takes all of it back or none, as a change of the user's, and returns what was undone, the newest
// first. Later edits stay. Throws Fault::conflict, naming each file, if any overlap or if it has
// been undone already, and Fault::not_found if there is nothing to undo.
std::vector<Change> revert(const WritableVault& vault, const UndoTarget& target, Disk& disk);

struct Forgotten {
  std::size_t changes = 0;     // They can no longer be undone.
  std::vector<Path> in_trash;  // Copies that are the user's to empty.
};

// Erases from the disk all that the journal holds of the file, under its earlier names too.
Forgotten forget_in_journal(const WritableVault& vault, const std::string& path);

}  // namespace ibid
