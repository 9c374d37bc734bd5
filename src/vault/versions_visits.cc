// When notes came, and when they were opened. See versions.cc for the tables.
#include <sys/stat.h>

#include "base/text.h"
#include "vault/versions.h"

namespace ibid {

std::optional<std::int64_t> last_touched(const Path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? std::optional(status.st_ctime) : std::nullopt;
}

std::int64_t Versions::reach() { return database_.integer("SELECT at FROM reach"); }

std::vector<Arrival> Versions::arrivals_since(std::int64_t time) {
  Statement rows = database_.prepare("SELECT * FROM arrivals WHERE at >= ? ORDER BY rowid");
  std::vector<Arrival> arrivals;
  for (rows.with(time); rows.next();) {
    arrivals.emplace_back(std::string(rows.text(0)), rows.integer(1), std::string(rows.text(2)),
                          std::string(rows.text(3)), rows.integer(4));
  }
  return arrivals;
}

Visit Versions::last_visit(std::string_view path) {
  Statement row = database_.prepare("SELECT at, hash, dismissed FROM visits WHERE path = ?");
  if (!row.with(path).next()) return {};
  Visit visit{row.integer(0), std::string(row.text(1))};
  for (const std::string_view key : split(row.text(2), ' ')) {
    if (!key.empty()) visit.dismissed.emplace_back(key);
  }
  return visit;
}

void Versions::keep_visit(std::string_view path, std::string_view hash) {
  database_
      .prepare(
          "INSERT INTO visits VALUES (?, ?, ?, '') ON CONFLICT DO UPDATE SET at = ?2, hash = ?3")
      .run(path, now_, hash);
}

void Versions::set_dismissed(std::string_view path, const std::vector<std::string>& keys) {
  database_
      .prepare("INSERT INTO visits VALUES (?, 0, '', ?) ON CONFLICT DO UPDATE SET dismissed = ?2")
      .run(path, join(keys, " "));
}

}  // namespace ibid
