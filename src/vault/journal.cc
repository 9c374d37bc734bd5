#include "vault/journal.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "base/migrate.h"

namespace ibid {
namespace {

constexpr const char* kFileName = "journal.db";
constexpr std::int64_t kKeptChanges = 200;
constexpr std::int64_t kKeptBytes = 20'000'000;

// Step n leads from format n to n + 1. A released step never changes.
constexpr std::array kMigrations = {
    R"(CREATE TABLE changes (
         id INTEGER PRIMARY KEY AUTOINCREMENT,
         state INTEGER NOT NULL,  -- 0 pending, 1 applied, 2 undone
         author TEXT NOT NULL, action TEXT NOT NULL, undoes INTEGER NOT NULL,
         bytes INTEGER NOT NULL, time INTEGER NOT NULL DEFAULT (unixepoch()));
       CREATE TABLE files (
         id INTEGER PRIMARY KEY, change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
         path TEXT NOT NULL, hash_before TEXT NOT NULL, hash_after TEXT NOT NULL,
         new_folders INTEGER NOT NULL);
       CREATE TABLE hunks (
         id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
         start INTEGER NOT NULL, removed BLOB NOT NULL, inserted BLOB NOT NULL,
         lead BLOB NOT NULL, trail BLOB NOT NULL);
       CREATE INDEX files_of_change ON files (change);
       CREATE INDEX hunks_of_file ON hunks (file);)",
};

std::int64_t bytes_in(const JournalEntry& entry) {
  std::int64_t bytes = 0;
  for (const FileChange& file : entry.files) {
    for (const Hunk& hunk : file.hunks) {
      bytes += std::ssize(hunk.removed) + std::ssize(hunk.inserted) + std::ssize(hunk.lead) +
               std::ssize(hunk.trail);
    }
  }
  return bytes;
}

}  // namespace

Journal::Journal(const Path& folder, Disk& disk)
    : file_(folder / kFileName),
      disk_(disk),
      database_(open_migrated(folder, kFileName, kMigrations)) {
  database_.execute("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL");
}

void Journal::commit(Transaction& transaction) {
  if (disk_.attempt([&] { return transaction.commit(), 0; }) < 0)
    fail_errno("write", file_.native());
}

void Journal::begin(JournalEntry& entry) {
  Transaction transaction(database_, Transaction::Mode::write);
  database_
      .prepare("INSERT INTO changes (state, author, action, undoes, bytes) VALUES (0, ?, ?, ?, ?)")
      .run(entry.author, entry.action, entry.undoes, bytes_in(entry));
  entry.id = database_.last_row_id();
  Statement add_file = database_.prepare("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)");
  Statement add_hunk = database_.prepare(
      "INSERT INTO hunks VALUES (NULL, ?, ?, CAST(? AS BLOB), CAST(? AS BLOB), CAST(? AS BLOB), "
      "CAST(? AS BLOB))");
  for (const FileChange& file : entry.files) {
    add_file.run(entry.id, file.path, file.hash_before, file.hash_after, file.new_folders);
    const std::int64_t row = database_.last_row_id();
    for (const Hunk& hunk : file.hunks) {
      add_hunk.run(row, hunk.start, hunk.removed, hunk.inserted, hunk.lead, hunk.trail);
    }
  }
  commit(transaction);
}

void Journal::finish(const JournalEntry& entry) {
  Transaction transaction(database_, Transaction::Mode::write);
  Statement set_state = database_.prepare("UPDATE changes SET state = ? WHERE id = ?");
  set_state.run(std::to_underlying(JournalEntry::State::applied), entry.id);
  set_state.run(std::to_underlying(JournalEntry::State::undone), entry.undoes);
  database_
      .prepare(R"(DELETE FROM changes WHERE id IN (
                    SELECT id FROM (SELECT id, count(*) OVER newer AS n, sum(bytes) OVER newer AS size
                                    FROM changes WHERE author = ? AND action = ?
                                    WINDOW newer AS (ORDER BY id DESC))
                    WHERE n > ? OR (n > 1 AND size > ?)))")
      .run(entry.author, entry.action, kKeptChanges, kKeptBytes);
  commit(transaction);
}

void Journal::abandon(const JournalEntry& entry) {
  Transaction transaction(database_, Transaction::Mode::write);
  database_.prepare("DELETE FROM changes WHERE id = ?").run(entry.id);
  commit(transaction);
}

std::optional<JournalEntry> Journal::find(std::int64_t id) {
  Statement change =
      database_.prepare("SELECT state, author, action, undoes FROM changes WHERE id = ?");
  if (!change.with(id).next()) return std::nullopt;
  JournalEntry entry{id, static_cast<JournalEntry::State>(change.integer(0)),
                     std::string(change.text(1)), std::string(change.text(2)), change.integer(3)};
  Statement files = database_.prepare(
      "SELECT path, hash_before, hash_after, new_folders, id FROM files WHERE change = ? ORDER BY "
      "id");
  Statement hunks = database_.prepare(
      "SELECT start, removed, inserted, lead, trail FROM hunks WHERE file = ? ORDER BY id");
  for (files.with(id); files.next();) {
    FileChange& file =
        entry.files.emplace_back(std::string(files.text(0)), std::string(files.text(1)),
                                 std::string(files.text(2)), static_cast<int>(files.integer(3)));
    for (hunks.with(files.integer(4)); hunks.next();) {
      file.hunks.emplace_back(hunks.integer(0), std::string(hunks.text(1)),
                              std::string(hunks.text(2)), std::string(hunks.text(3)),
                              std::string(hunks.text(4)));
    }
  }
  return entry;
}

std::optional<JournalEntry> Journal::pending() {
  return find(database_.integer("SELECT id FROM changes WHERE state = 0"));
}

}  // namespace ibid
