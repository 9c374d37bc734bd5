#include "app/vaults/workspace.h"

#include <algorithm>

#include "app/vaults/live_vault.h"

namespace ibid {
namespace {

std::shared_ptr<OpenVault> vault_of(const std::shared_ptr<LiveVault>& live) {
  return {live, &live->vault()};
}

bool is_vault_of(LiveVault& live, const VaultRecord& record) {
  return live.vault().id() == record.id && live.vault().root() == record.root;
}

}  // namespace

Workspace::Workspace(App& app) : app_(app) { follow_store(); }

Workspace::~Workspace() {
  for (const auto& live : live_vaults()) live->close();
}

std::vector<std::shared_ptr<LiveVault>> Workspace::live_vaults() {
  const std::scoped_lock lock(mutex_);
  return vaults_;
}

std::shared_ptr<LiveVault> Workspace::live_vault(std::string_view id) {
  for (const auto& live : live_vaults()) {
    if (live->vault().id() == id) return live;
  }
  fail(Fault::not_found, "that vault is not among those that ibid knows; add its folder again");
}

std::vector<std::shared_ptr<OpenVault>> Workspace::vaults() {
  std::vector<std::shared_ptr<OpenVault>> all;
  for (const auto& live : live_vaults()) all.push_back(vault_of(live));
  return all;
}

std::shared_ptr<OpenVault> Workspace::vault(std::string_view id) {
  return vault_of(live_vault(id));
}

std::shared_ptr<OpenVault> Workspace::vault_at(const Path& root) {
  for (const auto& live : live_vaults()) {
    if (live->vault().root() == root) return vault_of(live);
  }
  return nullptr;
}

void Workspace::notes_written(std::string_view id) { live_vault(id)->settle(); }

std::shared_ptr<LiveVault> Workspace::add(const Path& folder) {
  const std::scoped_lock lock(changing_);
  const VaultRecord record = app_.store().register_vault(app_.vault_root(folder));
  match_store();
  return live_vault(record.id);
}

std::shared_ptr<LiveVault> Workspace::reconnect(std::string_view id, const Path& folder) {
  const std::scoped_lock lock(changing_);
  app_.store().move_vault(vault(id)->id(), app_.vault_root(folder));
  match_store();
  return live_vault(id);
}

void Workspace::remove(std::string_view id) {
  const std::scoped_lock lock(changing_);
  const auto live = live_vault(id);
  live->close();
  app_.forget({live->vault().id(), live->vault().root()});
  match_store();
}

void Workspace::follow_store() {
  const std::scoped_lock lock(changing_);
  match_store();
}

void Workspace::match_store() {
  const std::vector<VaultRecord> records = app_.store().vaults();
  const auto before = live_vaults();
  for (const auto& live : before) {
    const auto is_its = [&](const VaultRecord& record) { return is_vault_of(*live, record); };
    if (std::ranges::any_of(records, is_its)) continue;
    scans_.stop(live->vault().id());
    live->close();
  }
  std::vector<std::shared_ptr<LiveVault>> after;
  for (const VaultRecord& record : records) {
    const auto open =
        std::ranges::find_if(before, [&](const auto& live) { return is_vault_of(*live, record); });
    after.push_back(open != before.end()
                        ? *open
                        : std::make_shared<LiveVault>(app_, feed_, record.root, [this, record] {
                            check_other_vaults(record.id);
                          }));
  }
  if (after == before) return;
  {
    const std::scoped_lock lock(mutex_);
    vaults_ = std::move(after);
  }
  settings_changed();
}

void Workspace::settings_changed() {
  for (const auto& live : live_vaults()) live->review();
  feed_.post_state();
}

// A saved answer may cite the notes of another vault.
void Workspace::check_other_vaults(std::string_view changed_id) {
  const std::scoped_lock lock(mutex_);
  for (const auto& live : vaults_) {
    if (live->vault().id() != changed_id) live->review();
  }
}

}  // namespace ibid
