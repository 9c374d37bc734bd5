#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"

namespace ibid {

// Where each cited passage was last seen, if not where its citation says. It is only a help to
// judging: a file that is damaged starts afresh, and one that cannot be written remembers nothing.
class SourceTrail {
 public:
  struct Sighting {
    std::string path;
    std::string hash;
    std::uint32_t start = 0;

    bool operator==(const Sighting&) const = default;
  };

  explicit SourceTrail(Path file) : file_(std::move(file)) {}

  std::optional<Sighting> last_seen(const std::string& key);
  void remember(const std::string& key, const Sighting& sighting);
  // Writes what was remembered, in one step.
  void save();

 private:
  template <typename Action>
  void with_database(const Action& action);

  Path file_;
  std::optional<Database> database_;
  std::vector<std::pair<std::string, Sighting>> unsaved_;
};

}  // namespace ibid
