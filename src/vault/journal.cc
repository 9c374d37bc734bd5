#include "vault/journal.h"

#include <array>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/migrate.h"

namespace ibid {
namespace {

constexpr const char* kFileName = "journal.db";
constexpr std::int64_t kKeptOfUser = 200;
constexpr std::int64_t kKeptOfOthers = 1'000;
constexpr std::int64_t kKeptBytes = 50'000'000;
constexpr std::int64_t kTaskMayGoOnSeconds = 3'600;

// Step n leads from format n to n + 1. A released step never changes.
constexpr std::array kMigrations = {
    R"(CREATE TABLE changes (
         id INTEGER PRIMARY KEY AUTOINCREMENT,
         state INTEGER NOT NULL DEFAULT 0,  -- 0 pending, 1 applied, 2 undone, 3 forgotten in part
         phase INTEGER NOT NULL DEFAULT 0, undone_by INTEGER NOT NULL DEFAULT 0,
         author TEXT NOT NULL, action TEXT NOT NULL, task TEXT NOT NULL, summary TEXT NOT NULL,
         bytes INTEGER NOT NULL, time INTEGER NOT NULL DEFAULT (unixepoch()));
       CREATE TABLE files (
         id INTEGER PRIMARY KEY, change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
         source TEXT NOT NULL, target TEXT NOT NULL, trashed TEXT NOT NULL, hash TEXT NOT NULL,
         has_before INTEGER NOT NULL, has_after INTEGER NOT NULL,
         -- `last` is the later text. With `earlier` from start up to stop, it is the one before.
         start INTEGER NOT NULL, stop INTEGER NOT NULL, earlier BLOB NOT NULL, last BLOB NOT NULL);
       CREATE TABLE folders (
         change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
         path TEXT NOT NULL, made INTEGER NOT NULL);
       CREATE INDEX files_of_change ON files (change);
       CREATE INDEX files_by_source ON files (source, target, hash);
       CREATE INDEX files_in_trash ON files (hash) WHERE target = '';
       CREATE INDEX folders_of_change ON folders (change);)",
};

// Of a row of `changes` that is called c: it is in force, and not itself an undo.
constexpr std::string_view kStands = "c.state IN (1, 3) AND c.action != 'undo'";

std::string_view kept_text(const FileChange& file) {
  const auto& last = file.last_bytes();
  return last ? std::string_view(*last) : "";
}

}  // namespace

bool Journal::exists_in(const Path& folder) { return is_present(folder / kFileName); }

Journal::Journal(const Path& folder, Disk& disk)
    : file_(folder / kFileName),
      disk_(disk),
      database_(open_migrated(folder, kFileName, kMigrations)) {
  database_.execute(
      "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
}

void Journal::write(const std::function<void()>& statements) {
  Transaction transaction(database_, Transaction::Mode::write);
  statements();
  if (disk_.attempt([&] { return transaction.commit(), 0; }) < 0) {
    fail_errno("write", file_.native());
  }
}

void Journal::begin(JournalEntry& entry, JournalEntry::State state) {
  std::vector<Splice> earlier;
  std::size_t bytes = 0;
  for (const FileChange& file : entry.files) {
    earlier.push_back(file.before && file.after ? splice_between(*file.after, *file.before)
                                                : Splice());
    bytes += kept_text(file).size() + earlier.back().text.size();
  }
  Change& about = entry.about;
  write([&] {
    database_
        .prepare(
            "INSERT INTO changes (author, action, task, summary, bytes, state) "
            "VALUES (?, ?, ?, ?, ?, ?)")
        .run(about.author, about.action, about.task, about.summary, bytes,
             std::to_underlying(state));
    about.id = database_.last_row_id();
    Statement add = database_.prepare(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS BLOB), "
        "CAST(? AS BLOB))");
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      const FileChange& file = entry.files[i];
      add.run(about.id, file.from, file.to, file.trashed.native(), file.hash,
              file.before.has_value(), file.after.has_value(), earlier[i].start, earlier[i].end,
              earlier[i].text, kept_text(file));
    }
    add = database_.prepare("INSERT INTO folders VALUES (?, ?, ?)");
    for (const std::string& folder : entry.made_folders) add.run(about.id, folder, true);
    for (const std::string& folder : entry.removed_folders) add.run(about.id, folder, false);
    add = database_.prepare("UPDATE changes SET undone_by = ? WHERE id = ?");
    for (const std::int64_t undone : entry.undoes) add.run(about.id, undone);
    if (state == JournalEntry::State::applied) drop_old();
  });
}

void Journal::set_phase(JournalEntry& entry, int phase) {
  write([&] {
    database_.prepare("UPDATE changes SET phase = ? WHERE id = ?").run(phase, entry.about.id);
  });
  entry.phase = phase;
}

void Journal::finish(const JournalEntry& entry) {
  write([&] {
    database_.prepare("UPDATE changes SET state = 1 WHERE id = ?").run(entry.about.id);
    database_.prepare("UPDATE changes SET state = 2 WHERE undone_by = ?").run(entry.about.id);
    drop_old();
  });
}

void Journal::drop_old() {
  database_
      .prepare(R"(
    WITH units AS (
      SELECT task, max(id) AS id, sum(bytes) AS bytes, max(time) AS time,
             iif(task != '', '', iif(author = ?1, author || ' ' || action, author)) AS kind,
             iif(task = '' AND author = ?1, ?2, ?3) AS most
      FROM changes GROUP BY iif(task = '', id, task)),
    ranked AS (
      SELECT *, count(*) OVER newer AS n, sum(bytes) OVER newer AS size
      FROM units WINDOW newer AS (PARTITION BY kind ORDER BY id DESC)),
    old AS MATERIALIZED (
      SELECT id, task FROM ranked
      WHERE (n > most OR (n > 1 AND size > ?4)) AND (task = '' OR time < unixepoch() - ?5))
    DELETE FROM changes
    WHERE id IN (SELECT id FROM old) OR task IN (SELECT task FROM old WHERE task != ''))")
      .run(kUser, kKeptOfUser, kKeptOfOthers, kKeptBytes, kTaskMayGoOnSeconds);
}

void Journal::abandon(const JournalEntry& entry) {
  write([&] { database_.prepare("DELETE FROM changes WHERE id = ?").run(entry.about.id); });
}

Forgotten Journal::forget(const std::string& path) {
  Forgotten forgotten;
  std::map<std::int64_t, std::int64_t> changes_by_row;
  std::set<std::string> names = {path};
  Statement files =
      database_.prepare("SELECT id, change, source, target, trashed FROM files ORDER BY id DESC");
  while (files.next()) {
    std::string source(files.text(2));
    if (!names.contains(source) && !names.contains(std::string(files.text(3)))) continue;
    if (!source.empty()) names.insert(std::move(source));
    changes_by_row[files.integer(0)] = files.integer(1);
    const Path trashed = files.text(4);
    if (is_present(trashed) && !std::ranges::contains(forgotten.in_trash, trashed)) {
      forgotten.in_trash.push_back(trashed);
    }
  }
  std::set<std::int64_t> changes;
  write([&] {
    for (const auto& [row, change] : changes_by_row) {
      database_.prepare("DELETE FROM files WHERE id = ?").run(row);
      database_
          .prepare("UPDATE changes SET summary = '', state = iif(state = 1, 3, state) WHERE id = ?")
          .run(change);
      changes.insert(change);
    }
  });
  // The log still holds the old pages.
  if (database_.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    fail(Fault::timeout, "another ibid is still reading {}; try again", file_.native());
  }
  forgotten.changes = changes.size();
  return forgotten;
}

std::optional<Change> Journal::summary_of(std::int64_t id) {
  Statement row = database_.prepare(
      "SELECT author, action, task, summary, time, state FROM changes WHERE id = ?");
  if (!row.with(id).next()) return std::nullopt;
  Change change{.id = id,
                .author = std::string(row.text(0)),
                .action = std::string(row.text(1)),
                .task = std::string(row.text(2)),
                .summary = std::string(row.text(3)),
                .time = row.integer(4),
                .undone = row.integer(5) == std::to_underlying(JournalEntry::State::undone)};
  const auto add = [&](std::string_view path) {
    if (!path.empty() && path != kArrangementPath) change.paths.emplace_back(path);
  };
  row = database_.prepare("SELECT source, target FROM files WHERE change = ? ORDER BY id");
  for (row.with(id); row.next();) {
    add(row.text(0));
    if (row.text(1) != row.text(0)) add(row.text(1));
  }
  if (change.paths.empty()) {
    row = database_.prepare("SELECT path FROM folders WHERE change = ?");
    for (row.with(id); row.next();) add(row.text(0));
  }
  return change;
}

std::optional<JournalEntry> Journal::find(std::int64_t id) {
  Statement row = database_.prepare("SELECT state, phase FROM changes WHERE id = ?");
  if (!row.with(id).next()) return std::nullopt;
  JournalEntry entry{.about = summary_of(id).value_or(Change()),
                     .state = static_cast<JournalEntry::State>(row.integer(0)),
                     .phase = static_cast<int>(row.integer(1))};
  row = database_.prepare(
      "SELECT source, target, trashed, hash, has_before, has_after, start, stop, earlier, last "
      "FROM files WHERE change = ? ORDER BY id");
  for (row.with(id); row.next();) {
    FileChange& file = entry.files.emplace_back(std::string(row.text(0)), std::string(row.text(1)),
                                                row.text(2), std::string(row.text(3)));
    const Splice earlier(row.integer(6), row.integer(7), std::string(row.text(8)));
    if (row.integer(4) != 0) file.before = spliced(row.text(9), {&earlier, 1});
    if (row.integer(5) != 0) file.after = row.text(9);
  }
  row = database_.prepare("SELECT path, made FROM folders WHERE change = ?");
  for (row.with(id); row.next();) {
    (row.integer(1) != 0 ? entry.made_folders : entry.removed_folders).emplace(row.text(0));
  }
  return entry;
}

std::optional<JournalEntry> Journal::pending() {
  return find(database_.integer("SELECT id FROM changes WHERE state = 0"));
}

std::vector<std::int64_t> Journal::ids(const std::string& task) {
  Statement rows = database_.prepare(
      "SELECT id FROM changes WHERE iif(?1 = '', author != ?2 AND state IN (1, 2), "
      "task = ?1 AND state != 0) ORDER BY id DESC");
  std::vector<std::int64_t> found;
  for (rows.with(task, kUser); rows.next();) found.push_back(rows.integer(0));
  return found;
}

RecentMoves Journal::moves_after(std::int64_t id) {
  RecentMoves recent{database_.integer("SELECT max(id) FROM changes WHERE state != 0")};
  Statement rows = database_.prepare(
      "SELECT source, target FROM files WHERE change > ? AND change <= ? AND source != '' AND "
      "target NOT IN ('', source) ORDER BY change, id");
  for (rows.with(id, recent.latest); rows.next();) {
    recent.moves.emplace_back(rows.text(0), rows.text(1));
  }
  return recent;
}

std::string Journal::follow(std::string path, std::int64_t since,
                            const std::set<std::int64_t>& but) {
  Statement move = database_.prepare(formatted(
      "SELECT change, target FROM files JOIN changes c ON c.id = change WHERE source = ? AND "
      "target != source AND change > ? AND {} ORDER BY change",
      kStands));
  while (move.with(path, since).next()) {
    since = move.integer(0);
    if (but.contains(since)) continue;
    if (!move.text(1).empty()) {
      path = move.text(1);
    } else if (std::ranges::contains(deletions(path), since, &Deletion::change)) {
      return "";
    }
  }
  return path;
}

std::vector<Deletion> Journal::deletions(const std::string& path) {
  Statement rows = database_.prepare(formatted(
      R"(SELECT f.id, change, time, author, source, hash, has_before
         FROM files f JOIN changes c ON c.id = change
         WHERE {1} AND target = '' AND trashed != '' AND {0} AND NOT EXISTS (
           SELECT 1 FROM files back JOIN changes c ON c.id = back.change
           WHERE back.source = '' AND back.target = f.source AND back.hash = f.hash
             AND back.id > f.id AND {0})
         ORDER BY f.id DESC)",
      kStands, path.empty() ? "?1 = ''" : "source = ?1"));
  std::vector<Deletion> found;
  for (rows.with(path); rows.next();) {
    found.push_back({rows.integer(0), rows.integer(1), rows.integer(2), std::string(rows.text(3)),
                     std::string(rows.text(4)), std::string(rows.text(5)), rows.integer(6) != 0});
  }
  return found;
}

std::vector<Path> Journal::places_of(const Deletion& deletion) {
  Statement rows = database_.prepare(formatted(
      "SELECT trashed FROM files f JOIN changes c ON c.id = change WHERE hash = ?1 AND target = '' "
      "AND trashed != '' AND (f.id = ?2 OR (f.id > ?2 AND NOT ({}))) ORDER BY f.id",
      kStands));
  std::vector<Path> found;
  for (rows.with(deletion.hash, deletion.row); rows.next();) found.emplace_back(rows.text(0));
  return found;
}

std::string Journal::text_of(const Deletion& deletion) {
  Statement row = database_.prepare("SELECT last FROM files WHERE id = ?");
  if (!row.with(deletion.row).next()) fail(Fault::not_found, "{} is forgotten", deletion.path);
  return std::string(row.text(0));
}

}  // namespace ibid
