#include "insight/facts/shelf.h"

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"
#include "insight/facts/comparison.h"

namespace ibid::facts {
namespace {

// In `results`: "writes" counts the transactions, and "stamp" names the state of the index that
// the last of them completed.
constexpr std::string_view kSchema = R"(
  DROP TABLE IF EXISTS notes; DROP TABLE IF EXISTS facts; DROP TABLE IF EXISTS keys;
  CREATE TABLE notes (path TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE facts (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, hash TEXT NOT NULL,
                      body TEXT NOT NULL);
  CREATE INDEX facts_by_path ON facts (path);
  CREATE TABLE keys (key INTEGER, fact INTEGER, PRIMARY KEY (key, fact)) WITHOUT ROWID;
  INSERT INTO results VALUES ('writes', 0);)";
constexpr std::string_view kWrites = "SELECT value FROM results WHERE key = 'writes'";
constexpr Millis kStep{400};

// The file is a cache on one machine, so its numbers are kept as they lie in memory.
template <typename Plain>
void pack(const Plain& value, std::string& bytes) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void pack(const std::string& text, std::string& bytes) {
  pack(static_cast<std::uint16_t>(text.size()), bytes);
  bytes += text;
}

std::string_view take(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) fail(Fault::damaged, "the stored facts are cut short");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename Plain>
void unpack(Plain& value, std::string_view& bytes) {
  take(bytes, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
}

void unpack(std::string& text, std::string_view& bytes) {
  std::uint16_t size = 0;
  unpack(size, bytes);
  text = take(bytes, size);
}

std::string packed(const Assertion& assertion) {
  std::string bytes;
  pack<Gist>(assertion, bytes);
  pack(assertion.value, bytes);
  for (const Cue& cue : assertion.cues) {
    pack<CueTraits>(cue, bytes);
    pack(cue.text, bytes);
  }
  return bytes;
}

Assertion unpacked(std::string_view bytes) {
  Gist gist;
  unpack(gist, bytes);
  Assertion assertion{gist};
  unpack(assertion.value, bytes);
  while (!bytes.empty()) {
    CueTraits traits;
    unpack(traits, bytes);
    unpack(assertion.cues.emplace_back(traits).text, bytes);
  }
  return assertion;
}

Shelved shelved_in(const Statement& row) {
  return {std::string(row.text(1)), std::string(row.text(2)), unpacked(row.text(3))};
}

std::vector<Shelf::Id> ids_in(Statement& rows) {
  std::vector<Shelf::Id> ids;
  while (rows.next()) ids.push_back(rows.integer(0));
  return ids;
}

}  // namespace

struct Shelf::Queries {
  Statement all;
  Statement of_note;
  Statement with_key;
  Statement one;
};

struct Shelf::Reading {
  std::string path;
  std::int64_t version = 0;           // The catalog's hash of the file.
  std::optional<std::uint32_t> note;  // Nothing for one that is gone.
  std::string hash;
  std::vector<Assertion> assertions;
};

struct Shelf::Backlog {
  std::vector<Reading> notes;
  std::int64_t writes = 0;
  std::string stamp;  // Empty if this work cannot vouch for the whole.
};

Shelf::Shelf(Index& index)
    : index_(index),
      store_(index.folder(), kFactsStore, kFactsVersion),
      snapshot_(index.snapshot()) {}

Shelf::Backlog Shelf::backlog() {
  Catalog catalog(index_.folder());
  Backlog backlog{.stamp = formatted("{} {} {}", snapshot_->revision(), catalog.digest(),
                                     snapshot_->conventions().fingerprint())};

  if (store_.get("stamp") == backlog.stamp) return {};

  std::unordered_map<std::string, std::int64_t> known;
  store_.use(false, [&](Database& database) {
    known.clear();
    if (database.integer("SELECT count(*) FROM results") == 0) return;
    backlog.writes = database.integer(kWrites);
    for (Statement rows = database.prepare("SELECT path, version FROM notes"); rows.next();) {
      known.emplace(rows.text(0), rows.integer(1));
    }
  });
  const std::vector<Snapshot::Part>& parts = snapshot_->parts();
  for (FileRecord& file : catalog.files()) {
    if (file.segment == 0) continue;
    const auto version = static_cast<std::int64_t>(file.hash);
    const auto had = known.extract(file.path);
    const auto part = std::ranges::find(parts, file.segment, &Snapshot::Part::id);
    if ((had && had.mapped() == version) || part == parts.end()) continue;
    backlog.notes.push_back({std::move(file.path), version, part->first_note + file.note});
  }
  for (const auto& [path, version] : known) backlog.notes.push_back({path});
  if (catalog.revision() != snapshot_->revision()) backlog.stamp.clear();
  // With nothing to read, one empty step still leaves the stamp.
  if (backlog.notes.empty()) write({}, backlog, true);
  return backlog;
}

void Shelf::write(std::span<const Reading> readings, Backlog& backlog, bool last) {
  store_.use(true, [&](Database& database) {
    Transaction transaction(database, Transaction::Mode::write);
    if (database.integer("SELECT count(*) FROM results") == 0)
      database.execute(std::string(kSchema));
    // Another process has written, perhaps from older notes.
    if (database.integer(kWrites) != backlog.writes++) backlog.stamp.clear();
    database.execute(
        "UPDATE results SET value = value + 1 WHERE key = 'writes';"
        "DELETE FROM results WHERE key = 'stamp'");
    Statement old_facts = database.prepare("DELETE FROM facts WHERE path = ? RETURNING id, body");
    Statement drop_key = database.prepare("DELETE FROM keys WHERE key = ? AND fact = ?");
    Statement drop_note = database.prepare("DELETE FROM notes WHERE path = ?");
    Statement add_note = database.prepare("INSERT INTO notes VALUES (?, ?)");
    Statement add_fact = database.prepare("INSERT INTO facts VALUES (NULL, ?, ?, ?)");
    std::vector<std::pair<std::int64_t, Id>> keys;
    for (const Reading& reading : readings) {
      for (old_facts.with(reading.path); old_facts.next();) {
        for (const auto key : keys_of(unpacked(old_facts.text(1))))
          drop_key.run(key, old_facts.integer(0));
      }
      drop_note.run(reading.path);
      if (reading.note) add_note.run(reading.path, reading.version);
      for (const Assertion& assertion : reading.assertions) {
        add_fact.run(reading.path, reading.hash, packed(assertion));
        for (const auto key : keys_of(assertion)) keys.emplace_back(key, database.last_row_id());
      }
    }
    std::ranges::sort(keys);
    Statement add_key = database.prepare("INSERT INTO keys VALUES (?, ?)");
    for (const auto& [key, id] : keys) add_key.run(key, id);
    if (last && !backlog.stamp.empty()) {
      database.prepare("INSERT INTO results VALUES ('stamp', ?)").run(backlog.stamp);
    }
    transaction.commit();
  });
}

std::size_t Shelf::catch_up(const Monitor& monitor, std::size_t most,
                            std::span<const std::string> urgent) {
  Backlog work = backlog();
  const std::size_t total = work.notes.size();
  if (total > most) {
    std::erase_if(work.notes,
                  [&](const Reading& one) { return !std::ranges::contains(urgent, one.path); });
    work.stamp.clear();
  }
  const std::span<Reading> notes = work.notes;
  std::size_t written = 0;
  auto due = Clock::now() + kStep;
  for (std::size_t done = 0; done < notes.size();) {
    check_stop(monitor.stop);
    if (done % 64 == 0) monitor.report({"Reading facts", done, notes.size()});
    if (Reading& reading = notes[done++]; reading.note) {
      const auto note = snapshot_->read(*reading.note);
      reading.hash = note->hash;
      reading.assertions = assertions_in(note->document);
    }
    if (done < notes.size() && Clock::now() < due) continue;
    write(notes.subspan(written, done - written), work, done == notes.size());
    for (; written < done; ++written) notes[written] = {};
    due = Clock::now() + kStep;
  }
  return total - notes.size();
}

std::size_t Shelf::unread() { return backlog().notes.size(); }

bool Shelf::read(const std::function<void()>& work) {
  bool done = false;
  store_.use(false, [&](Database& database) {
    const Transaction consistent(database, Transaction::Mode::read);
    if (database.integer("SELECT count(*) FROM results") == 0) return;
    Queries queries{database.prepare("SELECT * FROM facts ORDER BY id"),
                    database.prepare("SELECT id FROM facts WHERE path = ? ORDER BY id"),
                    database.prepare(formatted(
                        "SELECT fact FROM keys WHERE key = ? ORDER BY fact LIMIT {}", kCommon + 1)),
                    database.prepare("SELECT * FROM facts WHERE id = ?")};
    queries_ = &queries;
    work();
    queries_ = nullptr;
    done = true;
  });
  return done;
}

std::vector<Shelf::Id> Shelf::all() {
  std::vector<Id> all;
  for (Statement& rows = queries_->all.with(); rows.next();) {
    const Id id = all.emplace_back(rows.integer(0));
    const Shelved& one = by_id_[id] = shelved_in(rows);
    by_note_[one.path].push_back(id);
    for (const std::int64_t key : keys_of(one.assertion)) {
      if (std::vector<Id>& ids = by_key_[key]; ids.size() <= kCommon) ids.push_back(id);
    }
  }
  return all;
}

const std::vector<Shelf::Id>& Shelf::of_note(const std::string& path) {
  const auto [place, is_new] = by_note_.try_emplace(path);
  if (is_new) place->second = ids_in(queries_->of_note.with(path));
  return place->second;
}

const std::vector<Shelf::Id>& Shelf::with_key(std::int64_t key) {
  const auto [place, is_new] = by_key_.try_emplace(key);
  if (is_new) place->second = ids_in(queries_->with_key.with(key));
  return place->second;
}

const Shelved& Shelf::get(Id id) {
  const auto [place, is_new] = by_id_.try_emplace(id);
  if (is_new) {
    if (!queries_->one.with(id).next()) fail(Fault::damaged, "a stored fact is missing");
    place->second = shelved_in(queries_->one);
  }
  return place->second;
}

}  // namespace ibid::facts
