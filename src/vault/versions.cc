#include "vault/versions.h"

#include <zstd.h>

#include <array>
#include <chrono>
#include <map>
#include <memory>

#include "base/error.h"
#include "base/hash.h"
#include "base/migrate.h"
#include "document/extract.h"

namespace ibid {
namespace {

constexpr const char* kFileName = "versions.db";
constexpr std::int64_t kDay = 86'400;
constexpr std::uint64_t kMaxVersionBytes = 256'000'000;

// `overwritten` lets indexing tell ibid's own writes from outside ones; a move has no hash, and the
// path that a note came to has kArrived.
// Ids are never used twice, since one may have been shown before its version was pruned.
constexpr std::array kSteps = {R"(
  CREATE TABLE versions (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, hash TEXT, until INTEGER,
                         author TEXT, typed INTEGER, deleted INTEGER, size INTEGER, stored INTEGER);
  CREATE INDEX versions_by_path ON versions (path, until);
  CREATE INDEX versions_by_time ON versions (until);
  CREATE TABLE contents (id INTEGER PRIMARY KEY, bytes BLOB);
  CREATE TABLE total (stored INTEGER);
  INSERT INTO total VALUES (0);
  CREATE TRIGGER count_version AFTER INSERT ON versions BEGIN
    UPDATE total SET stored = stored + new.stored;
  END;
  CREATE TRIGGER drop_version AFTER DELETE ON versions BEGIN
    DELETE FROM contents WHERE id = old.id;
    UPDATE total SET stored = stored - old.stored;
  END;
  CREATE TABLE overwritten (path TEXT, hash TEXT, at INTEGER, PRIMARY KEY (path, hash));
  CREATE INDEX overwritten_by_time ON overwritten (at);
  CREATE TABLE hashes (path TEXT, hash TEXT, PRIMARY KEY (path, hash));
  CREATE TABLE former (path TEXT, was TEXT, PRIMARY KEY (path, was));
)",
                               R"(
  CREATE TABLE arrivals (path TEXT, at INTEGER, was TEXT, author TEXT, after_version INTEGER);
  CREATE INDEX arrivals_by_path ON arrivals (path);
  CREATE INDEX arrivals_by_time ON arrivals (at);
  CREATE TABLE visits (path TEXT PRIMARY KEY, at INTEGER, hash TEXT, dismissed TEXT);
  CREATE TABLE reach AS SELECT unixepoch() AS at;
)"};

constexpr std::string_view kArrived = "arrived";
// A watching process may index a write of ibid's before it is recorded.
constexpr std::int64_t kRaceSeconds = 5;

constexpr const char* kColumns = "id, path, until, author, deleted, size, hash";

bool has_versions(std::string_view path) { return format_of(path) && !is_extracted(path); }

std::string compressed(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) fail(Fault::io, "cannot compress: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

std::vector<Version> versions_in(Statement& rows) {
  std::vector<Version> versions;
  while (rows.next()) {
    versions.emplace_back(rows.integer(0), std::string(rows.text(1)), rows.integer(2),
                          std::string(rows.text(3)), rows.integer(4) != 0, rows.integer(5),
                          std::string(rows.text(6)));
  }
  return versions;
}

std::vector<std::string> texts_in(Statement& rows) {
  std::vector<std::string> texts;
  while (rows.next()) texts.emplace_back(rows.text(0));
  return texts;
}

// One transaction, whose statements are prepared once for thousands of files.
class Batch {
 public:
  Batch(Database& database, std::int64_t now)
      : database_(database), transaction_(database, Transaction::Mode::write), now_(now) {}

  Statement& statement(const std::string& sql) {
    const auto known = prepared_.find(sql);
    return known != prepared_.end() ? known->second
                                    : prepared_.emplace(sql, database_.prepare(sql)).first->second;
  }

  void add(const Superseded& file, std::string_view by, bool typed) {
    const std::string hash = content_hash(*file.bytes);
    Statement& last = statement(
        "SELECT hash, typed, until, id FROM versions WHERE path = ? ORDER BY until DESC, id DESC");
    if (last.with(file.path).next()) {
      if (typed && last.integer(1) != 0 && now_ - last.integer(2) < Versions::kTypingSeconds) {
        return;
      }
      if (last.text(0) == hash) statement("DELETE FROM versions WHERE id = ?").run(last.integer(3));
    }
    const std::string packed = compressed(*file.bytes);
    statement("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")
        .run(file.path, hash, now_, by, typed, file.deleted, file.bytes->size(), packed.size());
    statement("INSERT INTO contents VALUES (?, CAST(? AS BLOB))")
        .run(database_.last_row_id(), packed);
    statement(
        "DELETE FROM versions WHERE id IN (SELECT id FROM versions WHERE path = ? "
        "ORDER BY until DESC, id DESC LIMIT -1 OFFSET ?)")
        .run(file.path, Versions::kMaxOfOneNote);
  }

  void move(std::string_view from, std::string_view to) {
    for (const char* table : {"versions", "hashes", "former", "arrivals", "visits"}) {
      statement(formatted("UPDATE OR REPLACE {} SET path = ? WHERE path = ?", table)).run(to, from);
    }
    statement("INSERT OR IGNORE INTO former VALUES (?, ?)").run(to, from);
  }

  void add_own(const Arrival& file) {
    Statement& claim = statement(
        "DELETE FROM arrivals WHERE path = ? AND was = ? AND author = ? AND at > ? AND NOT EXISTS "
        "(SELECT 1 FROM versions WHERE path = ?1 AND deleted AND id > after_version) RETURNING 1");
    claim.with(file.path, file.from, kOutside, now_ - kRaceSeconds);
    if (texts_in(claim).empty()) {
      statement("INSERT OR REPLACE INTO overwritten VALUES (?, ?, ?)")
          .run(file.path, kArrived, now_);
    }
    add(file);
  }

  void add_unless_own(const Arrival& file) {
    Statement& unmark =
        statement("DELETE FROM overwritten WHERE path = ? AND hash = ? RETURNING 1");
    if (texts_in(unmark.with(file.path, kArrived)).empty()) add(file);
  }

  void commit() {
    prepared_.clear();
    transaction_.commit();
  }

 private:
  void add(const Arrival& file) {
    statement("INSERT INTO arrivals SELECT ?, ?, ?, ?, coalesce(max(id), 0) FROM versions")
        .run(file.path, file.at, file.from, file.by);
  }

  Database& database_;
  Transaction transaction_;
  std::int64_t now_;
  std::map<std::string, Statement> prepared_;
};

}  // namespace

std::int64_t Versions::clock() {
  using namespace std::chrono;
  return floor<seconds>(system_clock::now()).time_since_epoch().count();
}

bool Versions::exist_in(const Path& data) {
  std::error_code missing;
  return std::filesystem::exists(data / kFileName, missing);
}

Versions::Versions(const Path& data, std::int64_t now)
    : database_(open_migrated(data, kFileName, kSteps)), now_(now) {
  database_.execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
}

void Versions::keep_overwritten(std::span<const Superseded> files, std::string_view author,
                                std::string_view action) {
  Batch batch(database_, now_);
  Statement& mark = batch.statement("INSERT OR REPLACE INTO overwritten VALUES (?, ?, ?)");
  for (const Superseded& file : files) {
    if (file.bytes && has_versions(file.path)) {
      batch.add(file, author, author == "user" && action == "edit" && !file.deleted);
      mark.run(file.path, content_hash(*file.bytes), now_);
    }
    if (!file.moved_to.empty() && format_of(file.path)) {
      batch.move(file.path, file.moved_to);
      batch.add_own({file.moved_to, now_, file.path, std::string(author)});
      if (!file.bytes) mark.run(file.path, "", now_);
    }
  }
  batch.commit();
}

void Versions::keep_created(std::span<const std::string> paths, std::string_view author) {
  Batch batch(database_, now_);
  for (const std::string& path : paths) {
    if (format_of(path)) batch.add_own({path, now_, "", std::string(author)});
  }
  batch.commit();
}

void Versions::keep_appeared(std::span<const Arrival> files) {
  const std::int64_t first = reach();
  Batch batch(database_, now_);
  for (const Arrival& file : files) {
    if (file.at >= first) batch.add_unless_own(file);
  }
  batch.commit();
}

void Versions::keep_seen(std::span<const Superseded> files) {
  Batch batch(database_, now_);
  Statement& unmark = batch.statement(
      "DELETE FROM overwritten WHERE path = ? AND (hash = ? OR (hash = '' AND ?)) RETURNING 1");
  for (const Superseded& file : files) {
    unmark.with(file.path, content_hash(*file.bytes), file.deleted);
    if (texts_in(unmark).empty()) batch.add(file, kOutside, false);
  }
  batch.commit();
}

void Versions::follow_moves(std::span<const Superseded> files) {
  Batch batch(database_, now_);
  Statement& undelete = batch.statement(
      "DELETE FROM versions WHERE deleted AND id = (SELECT max(id) FROM versions WHERE path = ?)");
  for (const Superseded& file : files) {
    undelete.run(file.path);
    batch.move(file.path, file.moved_to);
    batch.add_unless_own({file.moved_to, now_, file.path, std::string(kOutside)});
  }
  batch.commit();
}

void Versions::keep_hash(std::string_view path, std::string_view hash) {
  database_.prepare("INSERT OR IGNORE INTO hashes VALUES (?, ?)").run(path, hash);
}

std::vector<Version> Versions::of(std::string_view path) {
  Statement rows = database_.prepare(
      formatted("SELECT {} FROM versions WHERE path = ? ORDER BY until DESC, id DESC", kColumns));
  return versions_in(rows.with(path));
}

std::vector<Version> Versions::deleted() {
  Statement rows = database_.prepare(formatted(
      "SELECT {}, max(id) FROM versions WHERE deleted GROUP BY path ORDER BY id DESC", kColumns));
  return versions_in(rows);
}

std::string Versions::bytes(std::string_view path, std::int64_t id) {
  Statement row = database_.prepare(
      "SELECT size, bytes FROM versions JOIN contents USING (id) WHERE id = ? AND path = ?");
  if (!row.with(id, path).next()) fail(Fault::not_found, "{} has no version {}", path, id);
  std::string bytes(std::min<std::uint64_t>(row.integer(0), kMaxVersionBytes), '\0');
  const std::string_view packed = row.text(1);
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != bytes.size()) {
    fail(Fault::damaged, "version {} of {} is damaged", id, path);
  }
  return bytes;
}

std::vector<std::string> Versions::hashes_of(std::string_view path) {
  Statement rows = database_.prepare("SELECT hash FROM hashes WHERE path = ?");
  return texts_in(rows.with(path));
}

std::vector<std::string> Versions::former_paths(std::string_view path) {
  Statement rows = database_.prepare("SELECT was FROM former WHERE path = ? AND was != path");
  return texts_in(rows.with(path));
}

std::vector<Version> Versions::since(std::int64_t time) {
  Statement rows = database_.prepare(
      formatted("SELECT {} FROM versions WHERE until >= ? ORDER BY id", kColumns));
  return versions_in(rows.with(time));
}

void Versions::prune(int days, std::int64_t max_bytes) {
  constexpr std::int64_t kSlack = 600;  // Or each call would write.
  Transaction transaction(database_, Transaction::Mode::write);
  database_.prepare("UPDATE reach SET at = ? WHERE at < ?1 - ?").run(now_ - (days * kDay), kSlack);
  database_.prepare("DELETE FROM arrivals WHERE at <= ?").run(now_ - (days * kDay));
  database_.prepare("DELETE FROM versions WHERE until <= ?").run(now_ - (days * kDay));
  database_.prepare("DELETE FROM overwritten WHERE at < ?").run(now_ - (std::max(days, 1) * kDay));
  if (const std::int64_t excess = database_.integer("SELECT stored FROM total") - max_bytes;
      excess > 0) {
    database_
        .prepare(
            "DELETE FROM versions WHERE id IN (SELECT id FROM (SELECT id, sum(stored) OVER "
            "(ORDER BY id) - stored AS before FROM versions) WHERE before < ?)")
        .run(excess);
  }
  transaction.commit();
}

std::size_t Versions::purge(std::string_view path) {
  Transaction transaction(database_, Transaction::Mode::write);
  const std::size_t count = of(path).size();
  database_.prepare("DELETE FROM overwritten WHERE path IN (SELECT was FROM former WHERE path = ?)")
      .run(path);
  for (const char* table : {"versions", "overwritten", "hashes", "former", "arrivals", "visits"}) {
    database_.prepare(formatted("DELETE FROM {} WHERE path = ?", table)).run(path);
  }
  transaction.commit();
  database_.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  return count;
}

}  // namespace ibid
