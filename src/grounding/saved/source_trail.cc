#include "grounding/saved/source_trail.h"

#include "base/error.h"

namespace ibid {

template <typename Action>
void SourceTrail::with_database(const Action& action) {
  try {
    if (!database_) {
      database_.emplace(file_).execute(
          "PRAGMA synchronous = NORMAL; CREATE TABLE IF NOT EXISTS sightings "
          "(key TEXT PRIMARY KEY, path TEXT NOT NULL, hash TEXT NOT NULL, start INTEGER NOT NULL)");
    }
    action(*database_);
  } catch (const Error& error) {
    database_.reset();
    std::error_code ignored;
    if (error.fault() == Fault::damaged) std::filesystem::remove(file_, ignored);
  }
}

std::optional<SourceTrail::Sighting> SourceTrail::last_seen(const std::string& key) {
  std::optional<Sighting> found;
  with_database([&](Database& database) {
    Statement row = database.prepare("SELECT path, hash, start FROM sightings WHERE key = ?");
    if (!row.with(key).next()) return;
    found = {std::string(row.text(0)), std::string(row.text(1)),
             static_cast<std::uint32_t>(row.integer(2))};
  });
  return found;
}

void SourceTrail::remember(const std::string& key, const Sighting& sighting) {
  unsaved_.emplace_back(key, sighting);
}

void SourceTrail::save() {
  if (unsaved_.empty()) return;
  with_database([&](Database& database) {
    Transaction transaction(database, Transaction::Mode::write);
    Statement put = database.prepare("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)");
    for (const auto& [key, seen] : unsaved_) put.run(key, seen.path, seen.hash, seen.start);
    transaction.commit();
  });
  unsaved_.clear();
}

}  // namespace ibid
