#include "vault/baseline.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/migrate.h"
#include "vault/baseline_comparison.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr const char* kFileName = "baseline.db";
// It is there while the baseline is open, and its time is that of the last pulse.
constexpr const char* kMarkName = "baseline.open";
constexpr std::int64_t kSecondsAfterPulse = 2;

constexpr std::array kSteps = {R"(
  CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, identity INTEGER,
                      size INTEGER, mode INTEGER, copy INTEGER, hash TEXT);
  CREATE TABLE contents (id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, bytes BLOB);
  CREATE TABLE folders (path TEXT PRIMARY KEY);
)"};

std::int64_t digest(std::initializer_list<std::int64_t> facts) {
  const std::string_view bytes(reinterpret_cast<const char*>(facts.begin()),
                               facts.size() * sizeof(std::int64_t));
  return static_cast<std::int64_t>(hash64(bytes) | 1);
}

std::set<std::string> paths_of(const JournalEntry& entry) {
  std::set<std::string> paths;
  for (const FileChange& file : entry.files) paths.insert({file.from, file.to});
  paths.erase("");
  paths.erase(std::string(kArrangementPath));
  return paths;
}

}  // namespace

bool Baseline::exists(const WritableVault& vault) { return is_present(vault.data / kFileName); }

bool Baseline::is_open(const WritableVault& vault) { return is_present(vault.data / kMarkName); }

bool Baseline::is_abandoned(const WritableVault& vault) {
  return is_open(vault) && FileLock::try_take(vault.data / kLockName, FileLock::Mode::shared);
}

void Baseline::pulse(const WritableVault& vault) {
  std::error_code closed;
  last_write_time(vault.data / kMarkName, std::filesystem::file_time_type::clock::now(), closed);
}

void Baseline::erase(const WritableVault& vault) {
  for (const char* ending : {"-wal", "-shm", "-journal", ""}) {
    remove(vault.data / formatted("{}{}", kFileName, ending));
  }
}

Baseline::Baseline(WritableVault vault)
    : vault_(std::move(vault)), database_(open_migrated(vault_.data, kFileName, kSteps)) {
  database_.execute(
      "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
}

void Baseline::look_at(const std::string& path, Listing& into, bool descends) const {
  using namespace std::chrono;
  struct stat status{};
  if (lstat((vault_.root / path).c_str(), &status) != 0) return;
  if (S_ISDIR(status.st_mode) && descends) {
    if (!path.empty()) into.folders.insert(path);
    std::error_code gone;
    for (std::filesystem::directory_iterator entry(vault_.root / path, gone), end;
         !gone && entry != end; entry.increment(gone)) {
      const std::string name = entry->path().filename();
      // Ignore files cannot be put back, but the user must hear of a change to one.
      const bool is_hidden = name.starts_with('.') && !std::ranges::contains(kIgnoreFiles, name);
      if (!is_hidden && name != kPackagesFolder) look_at(Path(path) / name, into, true);
    }
  }
  if (!S_ISREG(status.st_mode)) return;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
  const timespec changed = status.st_ctimespec;
  const bool is_placeholder = (status.st_flags & SF_DATALESS) != 0;
#else
  const timespec written = status.st_mtim;
  const timespec changed = status.st_ctim;
  const bool is_placeholder = false;
#endif
  const std::int64_t identity = digest(
      {static_cast<std::int64_t>(status.st_ino), status.st_size, written.tv_sec, written.tv_nsec});
  const auto age = system_clock::now().time_since_epoch() - seconds(changed.tv_sec) -
                   nanoseconds(changed.tv_nsec);
  const bool is_new = age < (changed.tv_nsec == 0 ? Millis(2000) : Millis(20));
  into.files[path] = {.stamp = is_new ? 0 : digest({identity, changed.tv_sec, changed.tv_nsec}),
                      .identity = identity,
                      .size = status.st_size,
                      .mode = status.st_mode & ACCESSPERMS,
                      .changed = changed.tv_sec,
                      .is_placeholder = is_placeholder};
}

Baseline::Listing Baseline::stored(const std::set<std::string>* only) {
  Listing listing;
  Statement rows = database_.prepare(
      formatted("SELECT path, stamp, identity, size, mode, copy, hash FROM files {}",
                only != nullptr ? "WHERE path = ?" : ""));
  const auto read = [&] {
    while (rows.next()) {
      listing.files[std::string(rows.text(0))] = {.stamp = rows.integer(1),
                                                  .identity = rows.integer(2),
                                                  .size = rows.integer(3),
                                                  .mode = rows.integer(4),
                                                  .copy = static_cast<Copy>(rows.integer(5)),
                                                  .hash = std::string(rows.text(6))};
    }
  };
  if (only != nullptr) {
    for (const std::string& path : *only) {
      rows.with(path);
      read();
    }
    return listing;
  }
  read();
  rows = database_.prepare("SELECT path FROM folders");
  while (rows.next()) listing.folders.emplace(rows.text(0));
  return listing;
}

// A file that cannot be read gets no copy.
void Baseline::store(const std::string& path, File& file) {
  std::string bytes;
  try {
    if (file.copy != Copy::none) bytes = read_file(vault_.root / path, kMaxReadBytes);
  } catch (const Error&) {
    file.copy = Copy::none;
  }
  database_.prepare("INSERT OR REPLACE INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")
      .run(path, file.stamp, file.identity, file.size, file.mode, std::to_underlying(file.copy),
           file.copy == Copy::none ? "" : content_hash(bytes));
  if (file.copy == Copy::none) return;
  database_.prepare("INSERT INTO contents VALUES (?, CAST(? AS BLOB))")
      .run(database_.last_row_id(), bytes);
}

std::string Baseline::bytes_of(const std::string& path) {
  Statement row =
      database_.prepare("SELECT bytes FROM files JOIN contents USING (id) WHERE path = ?");
  if (!row.with(path).next()) fail(Fault::damaged, "the copy of {} is missing", path);
  return std::string(row.text(0));
}

std::size_t Baseline::take(const Monitor& monitor) {
  Listing now;
  look_at("", now, true);
  Transaction transaction(database_, Transaction::Mode::write);
  std::int64_t room = kMaxBytes;
  std::int64_t room_for_ignored = kMaxIgnoredBytes;
  for (const auto& [path, was] : stored().files) {
    const auto found = now.files.find(path);
    if (was.copy == Copy::lasting && was.stamp != 0 && found != now.files.end() &&
        found->second.stamp == was.stamp) {
      room -= was.size;
      now.files.erase(found);
    } else {
      database_.prepare("DELETE FROM files WHERE path = ?").run(path);
    }
  }
  // The small ones first, so that it is never notes that find no room.
  std::vector<std::pair<std::string, File>> due(now.files.begin(), now.files.end());
  std::ranges::sort(due, {}, [](const auto& one) { return one.second.size; });
  PathChecker paths(vault_.root);
  std::size_t uncovered = 0;
  std::size_t done = 0;
  for (auto& [path, file] : due) {
    check_stop(monitor.stop);
    monitor.report({"Taking versions", done++, due.size()});
    const bool is_hidden = Path(path).filename().native().starts_with('.');
    const bool lasts = paths.is_open(path);
    std::int64_t& left = lasts ? room : room_for_ignored;
    if (!is_hidden && !file.is_placeholder && file.size <= left) {
      file.copy = lasts ? Copy::lasting : Copy::passing;
    }
    store(path, file);
    if (file.copy != Copy::none) left -= file.size;
    if (file.copy == Copy::none && !is_hidden) ++uncovered;
  }
  database_.execute("DELETE FROM folders");
  Statement add = database_.prepare("INSERT INTO folders VALUES (?)");
  for (const std::string& folder : now.folders) add.run(folder);
  transaction.commit();
  return uncovered;
}

void Baseline::retake(const std::set<std::string>& paths) {
  Listing now;
  PathChecker checker(vault_.root);
  for (const std::string& path : paths) {
    database_.prepare("DELETE FROM files WHERE path = ?").run(path);
    look_at(path, now, false);
  }
  for (auto& [path, file] : now.files) {
    if (!file.is_placeholder) file.copy = checker.is_open(path) ? Copy::lasting : Copy::passing;
    store(path, file);
  }
}

void Baseline::open(const std::string& task, const std::string& program) {
  replace_file(vault_.data / kMarkName, formatted("{}\n{}", task, program));
}

void Baseline::before(const JournalEntry& own, Writer& writer) {
  const std::set<std::string> paths = paths_of(own);
  Listing now;
  for (const std::string& path : paths) look_at(path, now, false);
  if (!Comparison(*this, stored(&paths), std::move(now))
           .record(read_file(vault_.data / kMarkName), writer)) {
    return;
  }
  Transaction transaction(database_, Transaction::Mode::write);
  retake(paths);
  transaction.commit();
}

void Baseline::after(const JournalEntry& own) {
  Transaction transaction(database_, Transaction::Mode::write);
  retake(paths_of(own));
  for (const std::string& folder : own.made_folders) {
    database_.prepare("INSERT OR IGNORE INTO folders VALUES (?)").run(folder);
  }
  for (const std::string& folder : own.removed_folders) {
    if (is_present(vault_.root / folder)) continue;
    database_.prepare("DELETE FROM folders WHERE path = ?").run(folder);
  }
  transaction.commit();
}

std::vector<std::string> Baseline::close(Writer& writer, bool was_abandoned) {
  const Path mark = vault_.data / kMarkName;
  Listing was = stored();
  Listing now;
  look_at("", now, true);
  if (struct stat status{}; was_abandoned && stat(mark.c_str(), &status) == 0) {
    std::erase_if(now.files, [&](const auto& file) {
      const bool is_later = file.second.changed > status.st_mtime + kSecondsAfterPulse;
      if (is_later) was.files.erase(file.first);
      return is_later;
    });
  }
  Comparison comparison(*this, was, std::move(now));
  const std::string task_and_program = read_file(mark);
  comparison.record(task_and_program, writer);
  Disk().remove_file(mark);
  database_.prepare("DELETE FROM files WHERE copy = ?").run(std::to_underlying(Copy::passing));
  return comparison.beyond_undo();
}

void Baseline::forget(const std::string& path) {
  if (is_open(vault_)) {
    database_.prepare("DELETE FROM contents WHERE id = (SELECT id FROM files WHERE path = ?)")
        .run(path);
    database_.prepare("UPDATE files SET copy = 0, hash = '' WHERE path = ?").run(path);
  } else {
    database_.execute("DELETE FROM files");  // It may be there under an earlier name.
  }
  database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
}

}  // namespace ibid
