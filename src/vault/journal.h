#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "vault/history.h"

namespace ibid {

// What a change does to one file.
struct FileChange {
  std::string from;  // Empty if it comes into the vault.
  std::string to;    // Empty if it leaves.
  Path trashed;      // Where it comes from or goes. Without it, the file is created or erased.
  std::string hash;  // The fingerprint() with which it comes or leaves.
  // Both if its bytes change; `after` alone if it is created; `before` alone for a text that
  // leaves.
  std::optional<std::string> before;
  std::optional<std::string> after;
  bool unseen = false;  // It is ignored. Not recorded.

  const std::optional<std::string>& last_bytes() const { return after ? after : before; }
};

struct JournalEntry {
  enum class State { pending, applied, undone, forgotten };

  Change about;  // Without its paths.
  State state = State::pending;
  int phase = 0;  // How far the Writer has come.
  std::vector<FileChange> files;
  std::set<std::string> made_folders;
  std::set<std::string> removed_folders;
  std::vector<std::int64_t> undoes;  // For begin().
};

inline constexpr const char* kUndoAction = "undo";

// A file that a change put into the trash, and that no change has brought back.
struct Deletion {
  std::int64_t row = 0;
  std::int64_t change = 0;
  std::int64_t time = 0;
  std::string author;
  std::string path;
  std::string hash;
  bool has_text = false;
};

// One vault's recent changes, for undo and for recovery. Only the holder of the vault's write lock
// writes to it. A task is kept or dropped whole. Tasks, each of the user's actions and each other
// author have a limit of their own, so that frequent saves push out nothing but older saves.
class Journal {
 public:
  static bool exists_in(const Path& folder);
  // Migrates an older journal. Refuses, untouched, one written by a newer release.
  Journal(const Path& folder, Disk& disk);

  // Each of these is durable on return. The first records it, and sets its id.
  void begin(JournalEntry& entry, JournalEntry::State state = JournalEntry::State::pending);
  void set_phase(JournalEntry& entry, int phase);
  void finish(const JournalEntry& entry);
  void abandon(const JournalEntry& entry);
  Forgotten forget(const std::string& path);

  std::optional<JournalEntry> find(std::int64_t id);
  std::optional<JournalEntry> pending();
  std::optional<Change> summary_of(std::int64_t id);
  // As list_changes(), and with those that were forgotten in part if a task is named.
  std::vector<std::int64_t> ids(const std::string& task);
  RecentMoves moves_after(std::int64_t id);
  // Where later changes that stand have moved the file, leaving out the given ones. Empty if they
  // have deleted it.
  std::string follow(std::string path, std::int64_t since, const std::set<std::int64_t>& but);

  // Of that path, or of all. The newest first.
  std::vector<Deletion> deletions(const std::string& path = "");
  // Where in the trash it may be: undoing can have taken it out and put it back.
  std::vector<Path> places_of(const Deletion& deletion);
  std::string text_of(const Deletion& deletion);

 private:
  void write(const std::function<void()>& statements);
  void drop_old();

  Path file_;
  Disk& disk_;
  Database database_;
};

}  // namespace ibid
