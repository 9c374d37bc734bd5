#include "index/catalog.h"

#include "base/error.h"
#include "document/document.h"

namespace ibid {
namespace {

// Goes up with any change to the catalog, the segments or the tokenizer.
constexpr int kIndexVersion = 6;
constexpr int kFormat = (kIndexVersion * 1000) + kReaderVersion;

constexpr const char* kSchema = R"(
  CREATE TABLE state (digest INTEGER, revision INTEGER);
  INSERT INTO state VALUES (0, 0);
  CREATE TABLE segments (id INTEGER PRIMARY KEY);
  CREATE TABLE dead (segment INTEGER, note INTEGER, PRIMARY KEY (segment, note)) WITHOUT ROWID;
  CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, hash INTEGER,
                      segment INTEGER, note INTEGER, problem TEXT, title TEXT, date TEXT,
                      written INTEGER);
  CREATE INDEX files_by_segment ON files (segment);
  CREATE INDEX files_by_time ON files (written, segment, note);
  CREATE TABLE aliases (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;
  CREATE TRIGGER forget_file AFTER DELETE ON files BEGIN
    DELETE FROM aliases WHERE file = old.id;
    INSERT INTO dead SELECT old.segment, old.note WHERE old.segment != 0;
  END;
)";

}  // namespace

Catalog::Catalog(const Path& folder) : database_(folder / "catalog.db") {
  // A power cut may lose the last steps, which the next update repeats.
  database_.execute("PRAGMA synchronous = NORMAL");
  if (database_.integer("PRAGMA user_version") == kFormat) return;
  Transaction transaction(database_, Transaction::Mode::write);
  const auto format = database_.integer("PRAGMA user_version");
  if (format == kFormat) return;
  if (format != 0) fail(Fault::damaged, "the index is from another release");
  database_.execute(formatted("{} PRAGMA user_version = {};", kSchema, kFormat));
  transaction.commit();
}

Path Catalog::segment_file(const Path& folder, std::int64_t id) {
  return folder / formatted("{:016x}.segment", id);
}

std::uint64_t Catalog::digest() { return database_.integer("SELECT digest FROM state"); }

std::int64_t Catalog::revision() { return database_.integer("SELECT revision FROM state"); }

std::pair<std::vector<SegmentRecord>, std::int64_t> Catalog::segments() {
  const Transaction consistent(database_, Transaction::Mode::read);
  std::vector<SegmentRecord> records;
  Statement dead = database_.prepare("SELECT note FROM dead WHERE segment = ?");
  for (Statement rows = database_.prepare("SELECT id FROM segments"); rows.next();) {
    SegmentRecord& record = records.emplace_back(rows.integer(0));
    for (dead.with(record.id); dead.next();) record.dead.push_back(dead.integer(0));
  }
  return {std::move(records), revision()};
}

std::vector<FileRecord> Catalog::files() {
  std::vector<FileRecord> records;
  Statement rows = database_.prepare("SELECT path, stamp, hash, segment, note FROM files");
  while (rows.next()) {
    records.push_back({.path = std::string(rows.text(0)),
                       .stamp = static_cast<std::uint64_t>(rows.integer(1)),
                       .hash = static_cast<std::uint64_t>(rows.integer(2)),
                       .segment = rows.integer(3),
                       .note = static_cast<std::uint32_t>(rows.integer(4))});
  }
  return records;
}

std::vector<NoteEntry> Catalog::entries() {
  std::vector<NoteEntry> entries;
  Statement rows = database_.prepare(
      "SELECT path, title, date, written, name FROM files "
      "LEFT JOIN aliases ON file = id WHERE segment != 0 ORDER BY id");
  while (rows.next()) {
    if (entries.empty() || entries.back().path != rows.text(0)) {
      entries.push_back({.path = std::string(rows.text(0)),
                         .title = std::string(rows.text(1)),
                         .date = std::string(rows.text(2)),
                         .written = rows.integer(3)});
    }
    if (!rows.text(4).empty()) entries.back().aliases.emplace_back(rows.text(4));
  }
  return entries;
}

std::vector<Skipped> Catalog::problems() {
  std::vector<Skipped> skipped;
  Statement rows = database_.prepare("SELECT path, problem FROM files WHERE segment = 0");
  while (rows.next()) skipped.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  return skipped;
}

std::vector<NoteTime> Catalog::written_between(std::int64_t first, std::int64_t end) {
  std::vector<NoteTime> notes;
  Statement rows = database_.prepare(
      "SELECT segment, note, written FROM files WHERE written >= ? AND written < ?");
  for (rows.with(first, end); rows.next();) {
    notes.emplace_back(rows.integer(0), rows.integer(1), rows.integer(2));
  }
  return notes;
}

void Catalog::apply(const CatalogChange& change) {
  Transaction transaction(database_, Transaction::Mode::write);
  database_.execute("UPDATE state SET digest = 0, revision = random()");
  if (change.new_segment != 0) {
    database_.prepare("INSERT INTO segments VALUES (?)").run(change.new_segment);
  }
  Statement remove = database_.prepare("DELETE FROM files WHERE path = ?");
  for (const std::string& path : change.removed) remove.run(path);

  Statement restamp = database_.prepare("UPDATE files SET stamp = ?, written = ? WHERE path = ?");
  for (const FileRecord& file : change.restamped) restamp.run(file.stamp, file.written, file.path);

  Statement add = database_.prepare("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement add_alias = database_.prepare("INSERT OR IGNORE INTO aliases VALUES (?, ?)");
  for (const FileRecord& file : change.written) {
    remove.run(file.path);
    add.run(file.path, file.stamp, file.hash, file.segment, file.note, file.problem, file.title,
            file.date, file.written);
    const std::int64_t id = database_.last_row_id();
    for (const std::string& alias : file.aliases) add_alias.run(id, alias);
  }
  transaction.commit();
}

void Catalog::finish(std::uint64_t digest) {
  Transaction transaction(database_, Transaction::Mode::write);
  database_.execute(R"(
    DELETE FROM segments WHERE NOT EXISTS (SELECT 1 FROM files WHERE segment = segments.id);
    DELETE FROM dead WHERE segment NOT IN segments;)");
  database_.prepare("UPDATE state SET digest = ?").run(digest);
  transaction.commit();
}

}  // namespace ibid
