#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sqlite.h"

namespace ibid {

struct VaultRecord {
  std::string id;  // Names the vault's index and settings, wherever its folder is.
  Path root;
};

// What cannot be rebuilt from the notes. Safe to share between threads and processes.
class Store {
 public:
  // Migrates an older store. Refuses, untouched, one written by a newer release.
  explicit Store(const Path& folder);

  std::vector<VaultRecord> vaults();
  // The vault that has this folder, or else the one that had it before it was moved.
  std::optional<VaultRecord> vault_known_as(const Path& root);
  // Returns the existing record if there is one; a folder that was forgotten gets its id back.
  // `root` must be canonical.
  VaultRecord register_vault(const Path& root);
  // Throws Fault::conflict if another vault has that folder.
  void move_vault(std::string_view id, const Path& root);
  void forget_vault(std::string_view id);

  // An empty `vault` stands for every vault; a vault's own value wins over that.
  std::optional<std::string> setting(std::string_view name, std::string_view vault);
  void set_setting(std::string_view name, std::string_view vault, std::string_view value);
  void unset_setting(std::string_view name, std::string_view vault);

 private:
  std::mutex mutex_;
  Database database_;
};

}  // namespace ibid
