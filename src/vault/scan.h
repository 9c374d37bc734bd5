#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "base/file.h"
#include "document/conventions.h"
#include "vault/watch.h"

namespace ibid {

struct FoundFile {
  std::string path;
  // Changes whenever the file does. 0 while the file is so new that a second write could leave its
  // times as they are.
  std::uint64_t stamp = 0;
  std::uint64_t size = 0;
  bool placeholder = false;       // Its content is in a cloud, and reading it would fetch it.
  std::int64_t written = 0;       // In seconds since 1970.
  std::uint64_t transcripts = 0;  // Changes, as does the stamp, when a scan is made searchable.
};

struct Skipped {
  std::string path;
  std::string reason;

  auto operator<=>(const Skipped&) const = default;
};

// Hidden and ignored files are in neither list. Paths are relative to the vault, in no order.
struct Scan {
  Conventions conventions;
  std::vector<FoundFile> files;
  std::vector<Skipped> skipped;
  std::vector<Path> marked;  // The folders with kLocalOnlyMark in them, absolute.
  // The same for two scans that found the same; 0 if a stamp is.
  std::uint64_t digest = 0;
};

// Lists a vault on all cores, without opening its notes or following symbolic links. Throws only if
// the vault itself cannot be listed. `root` is canonical; `watch` may be null.
Scan scan_vault(const Path& root, Watch* watch, const std::stop_token& stop);

}  // namespace ibid
