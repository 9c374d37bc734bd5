#pragma once

#include <map>
#include <mutex>

#include "index/update.h"
#include "vault/versions.h"

namespace ibid {

// Hands the notes that an update replaces or removes to the vault's versions, while the index still
// has their bytes, and those that are new. Opens nothing until there is one. Safe on many threads.
class Superseding {
 public:
  // To an index that is `blank`, as opposed to that of an empty vault, no note counts as new.
  Superseding(const VersionKeeping& history, const Path& root, const Snapshot& before, bool blank)
      : history_(history), root_(root), before_(before), blank_(blank), starts_history_(blank) {}

  // The records must outlive this. All that are gone come first.
  void gone(const FileRecord& known);
  void replaced(const FileRecord& known, std::string_view bytes_now);
  void arrived(const FileRecord& record);

  // Before the catalog forgets them.
  void keep();

 private:
  struct Noted {
    const FileRecord* record;
    bool deleted;
    std::uint64_t hash_now = 0;
  };

  std::optional<std::string> bytes_of(const FileRecord& record) const;
  void keep_bytes(Versions& versions, std::span<const Noted> notes, bool wanted) const;

  const VersionKeeping& history_;
  const Path& root_;
  const Snapshot& before_;
  const bool blank_;

  std::mutex mutex_;
  std::multimap<std::uint64_t, std::string_view> gone_;  // By hash.
  std::vector<Noted> noted_;
  std::vector<Superseded> moves_;
  std::vector<Arrival> arrivals_;
  bool starts_history_;
};

}  // namespace ibid
