#include "vault/trash.h"

#include <algorithm>
#include <set>

#include "vault/journal.h"

namespace ibid {

std::vector<TrashedFile> trashed_files(const WritableVault& vault) {
  if (!Journal::exists_in(vault.data)) return {};
  Disk disk;
  Journal journal(vault.data, disk);
  std::vector<TrashedFile> files;
  std::set<std::string> paths;
  for (const Deletion& one : journal.deletions()) {
    if (!one.has_text && std::ranges::none_of(journal.places_of(one), is_present)) continue;
    if (!paths.insert(one.path).second) continue;
    const std::string there = fingerprint(vault.root / one.path);
    // Otherwise a file manager has put it back.
    if (there != one.hash)
      files.push_back({one.path, one.author, one.change, one.time, !there.empty()});
  }
  return files;
}

}  // namespace ibid
