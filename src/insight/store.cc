#include "insight/store.h"

#include <vector>

#include "base/error.h"

namespace ibid {
namespace {

constexpr std::string_view kExtension = ".insight";

Path file_of(const Path& folder, std::string_view name) {
  return folder / std::string(name).append(kExtension);
}

void remove_database(const Path& file) {
  std::error_code missing;
  for (const char* ending : {"-wal", "-shm", ""}) {
    std::filesystem::remove(file.native() + ending, missing);
  }
}

}  // namespace

InsightStore::InsightStore(const Path& index_folder, std::string_view name, int version)
    : file_(file_of(index_folder, name)), version_(version) {
  use(false, [](Database&) {});
}

void InsightStore::open() {
  Database database(file_);
  database.execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
  const auto is_current = [&] { return database.integer("PRAGMA user_version") == version_ + 1; };
  if (!is_current()) {
    Transaction transaction(database, Transaction::Mode::write);
    if (!is_current()) {
      database.execute(
          formatted("DROP TABLE IF EXISTS results; PRAGMA user_version = {};"
                    "CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
                    version_ + 1));
    }
    transaction.commit();
  }
  database_.emplace(std::move(database));
}

void InsightStore::use(bool writes, const std::function<void(Database&)>& work) {
  for (bool again = true;; again = false) {
    try {
      std::error_code missing;
      if (!database_) {
        if (!std::filesystem::exists(writes ? file_.parent_path() : file_, missing)) return;
        open();
      }
      if (database_) work(*database_);
      return;
    } catch (const Error& error) {
      if (error.fault() != Fault::damaged || !again) throw;
      database_.reset();
      remove_database(file_);
    }
  }
}

std::optional<std::string> InsightStore::get(std::string_view key) {
  std::optional<std::string> value;
  use(false, [&](Database& database) {
    Statement select = database.prepare("SELECT value FROM results WHERE key = ?");
    if (select.with(key).next()) value = select.text(0);
  });
  return value;
}

void InsightStore::each(const std::function<void(std::string_view, std::string_view)>& visit) {
  use(false, [&](Database& database) {
    Statement select = database.prepare("SELECT key, value FROM results ORDER BY key");
    while (select.next()) visit(select.text(0), select.text(1));
  });
}

void InsightStore::put(std::string_view key, std::string_view value) {
  const Row row(key, value);
  put({&row, 1});
}

void InsightStore::put(std::span<const Row> rows) {
  if (rows.empty()) return;
  use(true, [&](Database& database) {
    Transaction transaction(database, Transaction::Mode::write);
    Statement insert = database.prepare("INSERT OR REPLACE INTO results VALUES (?, ?)");
    for (const auto& [key, value] : rows) insert.run(key, value);
    transaction.commit();
  });
}

void InsightStore::erase_if(const std::function<bool(std::string_view)>& unwanted) {
  use(false, [&](Database& database) {
    std::vector<std::string> keys;
    for (Statement select = database.prepare("SELECT key FROM results"); select.next();) {
      if (unwanted(select.text(0))) keys.emplace_back(select.text(0));
    }
    if (keys.empty()) return;
    Transaction transaction(database, Transaction::Mode::write);
    Statement remove = database.prepare("DELETE FROM results WHERE key = ?");
    for (const std::string& key : keys) remove.run(key);
    transaction.commit();
  });
}

void InsightStore::discard(const Path& index_folder, std::string_view name) {
  remove_database(file_of(index_folder, name));
}

void InsightStore::discard_all(const Path& index_folder) {
  std::error_code missing;
  const std::vector<Path> files(std::filesystem::directory_iterator(index_folder, missing), {});
  for (const Path& file : files) {
    if (file.extension() == kExtension) remove_database(file);
  }
}

}  // namespace ibid
