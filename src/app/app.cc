#include "app/app.h"

#include <algorithm>

#include "base/error.h"

namespace ibid {
namespace {

bool is_too_wide(const Path& folder) {
  std::error_code missing;
  return folder == folder.root_path() ||
         std::filesystem::equivalent(folder, user_folder(), missing);
}

}  // namespace

Conversations& App::conversations() {
  const std::scoped_lock lock(mutex_);
  return conversations_ ? *conversations_ : conversations_.emplace(home_.data);
}

Path App::vault_root(const std::optional<Path>& named) {
  std::error_code error;
  Path folder = std::filesystem::canonical(named.value_or("."), error);
  if (error) {
    fail(Fault::not_found, "cannot open the vault {}: {}", named.value_or(".").native(),
         error.message());
  }
  if (!std::filesystem::is_directory(folder)) {
    fail(Fault::usage, "{} is a file; a vault is a folder of notes", folder.native());
  }
  if (named) return folder;
  const std::vector<VaultRecord> vaults = store_.vaults();
  for (Path around = folder; !is_too_wide(around); around = around.parent_path()) {
    if (std::ranges::contains(vaults, around, &VaultRecord::root)) return around;
  }
  if (is_too_wide(folder)) {
    fail(Fault::usage,
         "{0} is too wide to take for a vault; go to a folder of notes, or name one with --vault",
         folder.native());
  }
  return folder;
}

std::optional<VaultRecord> App::registered(const Path& root) {
  for (VaultRecord& vault : store_.vaults()) {
    if (vault.root == root) return std::move(vault);
  }
  return std::nullopt;
}

std::vector<Path> App::folders_without_ai() {
  std::vector<Path> folders;
  for (VaultRecord& vault : store_.vaults()) {
    if (!ai_is_on(Settings(store_, vault.id))) folders.push_back(std::move(vault.root));
  }
  return folders;
}

void App::forget(const VaultRecord& vault) {
  store_.forget_vault(vault.id);
  std::filesystem::remove_all(index_folder(vault));
}

bool ai_is_on(const Settings& settings) { return settings.text(setting::kAi) == "on"; }

std::optional<ModelChoice> chosen_model(const Settings& settings) {
  const std::string text = settings.text(setting::kChatModel);
  if (text.empty() || !ai_is_on(settings)) return std::nullopt;
  return ModelChoice::parse(text);
}

ModelOptions model_options(const Settings& settings) {
  return {.context_tokens = settings.number(setting::kContextTokens),
          .timeout = std::chrono::seconds(settings.number(setting::kTimeout)),
          .keep_loaded = std::chrono::seconds(settings.number(setting::kKeepLoaded))};
}

}  // namespace ibid
