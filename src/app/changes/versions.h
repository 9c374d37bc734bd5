#pragma once

#include <string>
#include <vector>

#include "app/vaults/open_vault.h"
#include "base/json.h"
#include "vault/versions.h"

// A note's history, as the user sees it. Paths are relative to the vault.
namespace ibid {

// Newest first, after picking up what changed on disk.
std::vector<Version> list_versions(OpenVault& vault, const std::string& path,
                                   const Monitor& monitor = {});
// The last version of each note that is gone.
std::vector<Version> list_deleted(OpenVault& vault, const Monitor& monitor = {});
Json to_json(std::span<const Version> versions);

// Throws Fault::usage for what is not a number.
std::int64_t version_id(std::string_view text);
std::string version_bytes(OpenVault& vault, const std::string& path, std::int64_t id);
// {hash, diff}: the note's content_hash() now, empty if it is gone, and what restoring would
// change.
Json compare_version(OpenVault& vault, const std::string& path, std::int64_t id);

// Writes those very bytes, as a change of the user's, whose id it returns; nothing if the note has
// them already. Throws Fault::conflict if `hash` is given and is no longer compare_version()'s.
std::optional<std::string> restore_version(OpenVault& vault, const std::string& path,
                                           std::int64_t id, const std::optional<std::string>& hash);

struct Purged {
  std::size_t versions = 0;
  std::size_t changes = 0;
  std::size_t turns = 0;
  std::size_t sent = 0;   // Entries of the log of what was sent.
  bool scan = false;      // Text that was recognised in it.
  bool in_vault = false;  // So its present text is still indexed.
  std::vector<Path> in_trash;
};

// Forgets what ibid has kept of a note, through any vault that holds it. The note may be gone or
// ignored, and is not touched. See docs/versions.md for what is out of reach.
Purged purge_note(OpenVault& vault, const std::string& path, const Monitor& monitor = {});
// "Forgot 3 versions and 1 change."
std::string summary_of(const Purged& purged);

}  // namespace ibid
