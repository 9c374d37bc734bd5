#include "base/sqlite.h"

#include <sqlite3.h>

#include <system_error>

#include "base/clock.h"
#include "base/error.h"

namespace ibid {
namespace {

constexpr Millis kPatience{30'000};

[[noreturn]] void fail_database(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  const char* file = sqlite3_db_filename(database, "main");
  const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(database) : 0;
  fail(code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? Fault::damaged : Fault::io, "{}: {}",
       file == nullptr ? "database" : file,
       cause != 0 ? std::generic_category().message(cause) : sqlite3_errmsg(database));
}

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::restart() { sqlite3_reset(handle()); }

void Statement::bind(int position, std::int64_t value) {
  sqlite3_bind_int64(handle(), position, value);
}

void Statement::bind(int position, std::string_view value) {
  // A null pointer would bind NULL, not empty text.
  sqlite3_bind_text64(handle(), position, value.empty() ? "" : value.data(), value.size(),
                      SQLITE_TRANSIENT, SQLITE_UTF8);
}

bool Statement::next() {
  const int result = sqlite3_step(handle());
  if (result != SQLITE_ROW && result != SQLITE_DONE) fail_database(sqlite3_db_handle(handle()));
  return result == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle(), column); }

std::string_view Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
}

void Database::Close::operator()(sqlite3* database) const { sqlite3_close_v2(database); }

Database::Database(const Path& path) {
  sqlite3* handle = nullptr;
  const int result =
      sqlite3_open_v2(path.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(handle);
  if (result != SQLITE_OK) {
    fail(Fault::io, "cannot open {}: {}", path.native(), sqlite3_errstr(result));
  }
  sqlite3_busy_timeout(handle, kPatience.count());
  // Processes that create one file together get "busy" here without the usual wait.
  const auto deadline = Clock::now() + kPatience;
  while (sqlite3_exec(handle, "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr) != 0) {
    if (sqlite3_errcode(handle) != SQLITE_BUSY || Clock::now() > deadline) fail_database(handle);
    pause_for(Millis(2), {});
  }
}

void Database::execute(const std::string& sql) {
  if (sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    fail_database(database_.get());
  }
}

Statement Database::prepare(std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                         nullptr) != SQLITE_OK) {
    fail_database(database_.get());
  }
  return Statement(statement);
}

std::int64_t Database::integer(std::string_view sql) {
  Statement statement = prepare(sql);
  return statement.next() ? statement.integer(0) : 0;
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(database_.get()); }

Transaction::Transaction(Database& database, Mode mode)
    : database_(database), rollback_(database.prepare("ROLLBACK")) {
  database_.execute(mode == Mode::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  if (open_) sqlite3_step(rollback_.handle());
}

void Transaction::commit() {
  database_.execute("COMMIT");
  open_ = false;
}

}  // namespace ibid
