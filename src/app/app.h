#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "base/home.h"
#include "llm/connect.h"
#include "store/conversations.h"
#include "store/settings.h"

namespace ibid {

// What all of a user's vaults share.
class App {
 public:
  explicit App(Home home) : home_(std::move(home)), store_(home_.data) {}

  const Home& home() const { return home_; }
  Store& store() { return store_; }
  Settings settings() { return Settings(store_); }
  // Opened on first use.
  Conversations& conversations();

  // The folder that was named, else the registered vault around the current folder, else that
  // folder. Throws Fault::usage if that would be the home folder or the root.
  Path vault_root(const std::optional<Path>& named);
  // Nothing if the folder has never been opened.
  std::optional<VaultRecord> registered(const Path& root);
  // The folders of the vaults for which AI is off.
  std::vector<Path> folders_without_ai();
  Path index_folder(const VaultRecord& vault) const { return home_.indexes / vault.id; }
  // Deletes the vault's index and settings; its folder is not touched.
  void forget(const VaultRecord& vault);

 private:
  Home home_;
  Store store_;
  std::mutex mutex_;
  std::optional<Conversations> conversations_;
};

bool ai_is_on(const Settings& settings);
// The model that the settings choose, if they do and AI is on.
std::optional<ModelChoice> chosen_model(const Settings& settings);
ModelOptions model_options(const Settings& settings);

}  // namespace ibid
