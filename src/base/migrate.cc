#include "base/migrate.h"

#include "base/error.h"

namespace ibid {

Database open_migrated(const Path& folder, std::string_view name,
                       std::span<const char* const> steps) {
  make_private_folder(folder);
  Database database(folder / name);
  if (database.integer("PRAGMA user_version") != std::ssize(steps)) {
    Transaction transaction(database, Transaction::Mode::write);
    const auto format = static_cast<std::size_t>(database.integer("PRAGMA user_version"));
    if (format > steps.size()) {
      fail(Fault::unavailable, "{} was written by a newer ibid; upgrade to open it",
           folder.native());
    }
    for (const char* step : steps.subspan(format)) database.execute(step);
    database.execute(formatted("PRAGMA user_version = {}", steps.size()));
    transaction.commit();
  }
  return database;
}

}  // namespace ibid
