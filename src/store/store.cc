#include "store/store.h"

#include <array>

#include "base/error.h"
#include "base/migrate.h"

namespace ibid {
namespace {

// Step n leads from format n to n + 1. A released step never changes.
constexpr std::array kMigrations = {
    R"(CREATE TABLE vaults (id TEXT PRIMARY KEY, root TEXT NOT NULL UNIQUE);
       CREATE TABLE former_roots (root TEXT PRIMARY KEY, id TEXT NOT NULL,
                                  forgotten INTEGER NOT NULL);
       CREATE TABLE settings (name TEXT NOT NULL, vault TEXT NOT NULL, value TEXT NOT NULL,
                              PRIMARY KEY (name, vault));)",
    // The theme was part of the app's layout.
    R"(INSERT OR IGNORE INTO settings SELECT 'theme', '', theme FROM (
         SELECT iif(json_valid(value), json_extract(value, '$.theme'), '') AS theme
         FROM settings WHERE name = 'layout')
       WHERE theme IN ('light', 'dark');)",
};

void remember_root(Database& database, std::string_view id, bool forgotten) {
  database
      .prepare("INSERT OR REPLACE INTO former_roots SELECT root, id, ? FROM vaults WHERE id = ?")
      .run(std::int64_t{forgotten}, id);
}

}  // namespace

Store::Store(const Path& folder) : database_(open_migrated(folder, "store.db", kMigrations)) {}

std::vector<VaultRecord> Store::vaults() {
  const std::scoped_lock lock(mutex_);
  std::vector<VaultRecord> records;
  for (Statement rows = database_.prepare("SELECT id, root FROM vaults ORDER BY root");
       rows.next();) {
    records.push_back({std::string(rows.text(0)), rows.text(1)});
  }
  return records;
}

std::optional<VaultRecord> Store::vault_known_as(const Path& root) {
  const std::scoped_lock lock(mutex_);
  Statement find = database_.prepare(
      R"(SELECT id, root FROM vaults
         WHERE root = ?1 OR id = (SELECT id FROM former_roots WHERE root = ?1)
         ORDER BY root = ?1 DESC)");
  if (!find.with(root.native()).next()) return std::nullopt;
  return VaultRecord{std::string(find.text(0)), find.text(1)};
}

VaultRecord Store::register_vault(const Path& root) {
  const std::scoped_lock lock(mutex_);
  Statement find = database_.prepare("SELECT id FROM vaults WHERE root = ?");
  while (!find.with(root.native()).next()) {
    database_
        .prepare(R"(INSERT OR IGNORE INTO vaults VALUES (
                      coalesce((SELECT id FROM former_roots WHERE root = ?1 AND forgotten
                                  AND id NOT IN (SELECT id FROM vaults)),
                               lower(hex(randomblob(8)))), ?1))")
        .run(root.native());
  }
  return {std::string(find.text(0)), root};
}

void Store::move_vault(std::string_view id, const Path& root) {
  const std::scoped_lock lock(mutex_);
  Transaction transaction(database_, Transaction::Mode::write);
  if (database_.prepare("SELECT 1 FROM vaults WHERE root = ? AND id != ?")
          .with(root.native(), id)
          .next()) {
    fail(Fault::conflict, "{} is already a vault; remove that one first", root.native());
  }
  remember_root(database_, id, false);
  database_.prepare("UPDATE vaults SET root = ? WHERE id = ?").run(root.native(), id);
  transaction.commit();
}

void Store::forget_vault(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  Transaction transaction(database_, Transaction::Mode::write);
  remember_root(database_, id, true);
  database_.prepare("DELETE FROM settings WHERE vault = ?").run(id);
  database_.prepare("DELETE FROM vaults WHERE id = ?").run(id);
  transaction.commit();
}

std::optional<std::string> Store::setting(std::string_view name, std::string_view vault) {
  const std::scoped_lock lock(mutex_);
  Statement find = database_.prepare(
      "SELECT value FROM settings WHERE name = ? AND vault IN (?, '') ORDER BY vault DESC");
  if (!find.with(name, vault).next()) return std::nullopt;
  return std::string(find.text(0));
}

void Store::set_setting(std::string_view name, std::string_view vault, std::string_view value) {
  const std::scoped_lock lock(mutex_);
  database_.prepare("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)").run(name, vault, value);
}

void Store::unset_setting(std::string_view name, std::string_view vault) {
  const std::scoped_lock lock(mutex_);
  database_.prepare("DELETE FROM settings WHERE name = ? AND vault = ?").run(name, vault);
}

}  // namespace ibid
