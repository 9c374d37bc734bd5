#include "store/sent_log.h"

#include <fcntl.h>

#include <array>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "base/migrate.h"
#include "store/turn_record.h"

namespace ibid {
namespace {

constexpr std::string_view kFile = "sent.db";
constexpr std::array<std::string_view, 6> kKinds = {"model",      "embedding",  "web_search",
                                                    "mcp_client", "mcp_server", "agent"};

// A released step never changes. An entry whose text is erased has no body. `held` is the sum of
// the sizes of all entries up to this one, so that the bound on bytes needs no scan.
constexpr std::array kMigrations = {
    R"(CREATE TABLE sent (
         id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, kind TEXT NOT NULL,
         recipient TEXT NOT NULL, conversation TEXT NOT NULL, turn TEXT NOT NULL,
         size INTEGER NOT NULL, held INTEGER NOT NULL, files TEXT NOT NULL);
       CREATE TABLE bodies (
         id INTEGER PRIMARY KEY REFERENCES sent ON DELETE CASCADE, body BLOB NOT NULL);)",
};

// The process's one connection, while it is this thread's turn. Opening and closing it would cost
// each MCP call more than the call itself.
class Log {
 public:
  explicit Log(const Home& home) {
    std::error_code missing;
    if (shared().database && shared().folder == home.data && exists(home.data / kFile, missing)) {
      return;
    }
    shared().database.reset();
    make_private_folder(home.data);
    // SQLite would let the file be read by all, and its side files take after it.
    if (!exists(home.data / kFile, missing)) open_file(home.data / kFile, O_WRONLY | O_CREAT);
    Database database = open_migrated(home.data, kFile, kMigrations);
    database.execute(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL");
    shared().database = std::move(database);
    shared().folder = home.data;
  }

  Database* operator->() const { return &*shared().database; }  // NOLINT(*-optional-access)
  Database& operator*() const { return *operator->(); }

  // Only the oldest rows are looked at.
  void trim() const {
    (*this)
        ->prepare(R"(DELETE FROM sent WHERE id < coalesce((
                       SELECT s.id FROM sent s, (SELECT * FROM sent ORDER BY id DESC LIMIT 1) last
                       WHERE s.time >= ? AND s.id > last.id - ?
                         AND (s.id = last.id OR last.held - s.held + s.size <= ?)
                       ORDER BY s.id LIMIT 1), (SELECT max(id) + 1 FROM sent)))")
        .run(epoch_millis() - Millis(std::chrono::days(kSentDays)).count(), kMaxSentEntries,
             kMaxSentBytes);
  }

  // `which` is a condition on `sent` and `bodies`.
  template <typename... Values>
  std::size_t erase(std::string_view which, const Values&... values) const {
    Transaction transaction(**this, Transaction::Mode::write);
    (*this)
        ->prepare(formatted(
            "DELETE FROM bodies WHERE id IN (SELECT id FROM sent JOIN bodies USING (id) WHERE {})",
            which))
        .run(values...);
    const std::size_t count = (*this)->integer("SELECT changes()");
    (*this)->execute("UPDATE sent SET files = '[]' WHERE id NOT IN (SELECT id FROM bodies)");
    transaction.commit();
    (*this)->execute("PRAGMA wal_checkpoint(TRUNCATE)");
    return count;
  }

 private:
  struct Shared {
    std::mutex mutex;
    Path folder;
    std::optional<Database> database;
  };
  static Shared& shared() {
    static Shared one;
    return one;
  }

  const std::scoped_lock<std::mutex> lock_{shared().mutex};
};

bool is_empty(const Home& home) {
  std::error_code missing;
  return !exists(home.data / kFile, missing);
}

}  // namespace

void log_sent(const Home& home, const Sent& sent) try {
  const Log log(home);
  Transaction transaction(*log, Transaction::Mode::write);
  log->prepare(R"(INSERT INTO sent VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6,
                    ?6 + coalesce((SELECT held FROM sent ORDER BY id DESC LIMIT 1), 0), ?7))")
      .run(epoch_millis(), kKinds.at(std::to_underlying(sent.kind)), sent.to, sent.conversation,
           sent.turn, std::ssize(sent.body), json_text(sent.files));
  log->prepare("INSERT INTO bodies VALUES (?, CAST(coalesce(?, '') AS BLOB))")
      .run(log->last_row_id(), sent.body);
  log.trim();
  transaction.commit();
} catch (const Error& error) {
  fail(error.fault(),
       "nothing was sent, as it could not be logged: {}; `ibid sent clear` starts a new log",
       error.what());
}

Json list_sent(const Home& home, const SentFilter& filter) {
  Json entries = Json::array();
  if (is_empty(home)) return entries;
  const Log log(home);
  log.trim();
  Statement rows = log->prepare(
      R"(SELECT id, time, kind, recipient, conversation, turn, size, files,
           id NOT IN (SELECT id FROM bodies)
         FROM sent WHERE ?1 IN ('', conversation) AND ?2 IN ('', turn) AND (?3 = 0 OR id < ?3)
         ORDER BY id DESC LIMIT ?4)");
  for (rows.with(filter.conversation, filter.turn, filter.before, filter.limit); rows.next();) {
    entries.push_back({{"id", rows.integer(0)},
                       {"at", rows.integer(1)},
                       {"kind", rows.text(2)},
                       {"to", rows.text(3)},
                       {"conversation", rows.text(4)},
                       {"turn", rows.text(5)},
                       {"bytes", rows.integer(6)},
                       {"files", parse_json(rows.text(7), "the log of what was sent")},
                       {"erased", rows.integer(8) != 0}});
  }
  return entries;
}

std::string sent_body(const Home& home, std::int64_t id) {
  const Log log(home);
  Statement row = log->prepare("SELECT body FROM bodies WHERE id = ?");
  if (!row.with(id).next()) {
    fail(Fault::not_found, "the log has no text for entry {}; it may have been erased", id);
  }
  return std::string(row.text(0));
}

std::size_t erase_sent_in(const Home& home, std::string_view conversation) {
  if (is_empty(home) || conversation.empty()) return 0;
  return Log(home).erase("conversation = ?", conversation);
}

// Later turns carry what an earlier one read, and what is embedded bears no name.
std::size_t erase_sent_of(const Home& home, std::string_view path) {
  if (is_empty(home)) return 0;
  const std::string name = Path(path).stem();
  const std::string quoted = json_text(name);
  return Log(home).erase(
      R"(kind = 'embedding' OR instr(files, ?1) OR instr(body, CAST(?1 AS BLOB))
         OR conversation IN (SELECT conversation FROM sent
                             WHERE conversation != '' AND instr(files, ?1)))",
      quoted.substr(1, quoted.size() - 2));
}

std::size_t clear_sent(const Home& home) {
  if (is_empty(home)) return 0;
  try {
    const Log log(home);
    const std::size_t count = log->integer("SELECT count(*) FROM sent");
    log->execute("DELETE FROM sent; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    return count;
  } catch (const Error& error) {
    if (error.fault() != Fault::damaged) throw;
    for (const char* ending : {"", "-wal", "-shm"}) {
      std::filesystem::remove(home.data / formatted("{}{}", kFile, ending));
    }
    return 0;
  }
}

}  // namespace ibid
