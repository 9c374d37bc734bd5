#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/assistant/card_desk.h"
#include "app/change_feed.h"
#include "app/vaults/open_vault.h"
#include "app/vaults/scan_desk.h"

namespace ibid {

class LiveVault;

// All that a running server has open: the registered vaults, each kept indexed in the background.
// Safe on many threads. A vault that is handed out stays usable after it is removed or moved.
class Workspace {
 public:
  explicit Workspace(App& app);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  App& app() { return app_; }
  ChangeFeed& feed() { return feed_; }
  ScanDesk& scans() { return scans_; }
  CardDesk& cards() { return cards_; }

  bool ai() { return ai_is_on(app_.settings()); }
  // Nothing if none is chosen, or AI is off.
  std::optional<ModelChoice> chat_model() { return chosen_model(app_.settings()); }

  // Also those whose folder is missing. In the order of their folders.
  std::vector<std::shared_ptr<OpenVault>> vaults();
  // Throws Fault::not_found.
  std::shared_ptr<OpenVault> vault(std::string_view id);
  // Null if no vault has that folder.
  std::shared_ptr<OpenVault> vault_at(const Path& root);

  // After a write: returns once the vault's index and checks have taken it in, unless a long update
  // is under way. A `notes` event follows.
  void notes_written(std::string_view id);

  std::vector<std::shared_ptr<LiveVault>> live_vaults();
  std::shared_ptr<LiveVault> live_vault(std::string_view id);

  // Adding a registered folder again gives the vault that it is.
  std::shared_ptr<LiveVault> add(const Path& folder);
  // Throws Fault::conflict if another vault has that folder.
  std::shared_ptr<LiveVault> reconnect(std::string_view id, const Path& folder);
  void remove(std::string_view id);
  // Opens and closes vaults to match the store, which other processes change too.
  void follow_store();
  // Has the background work follow the settings as they now are.
  void settings_changed();

 private:
  void match_store();
  void check_other_vaults(std::string_view changed_id);

  App& app_;
  ChangeFeed feed_;
  std::mutex changing_;  // Held while vaults are opened or closed.
  std::mutex mutex_;
  std::vector<std::shared_ptr<LiveVault>> vaults_;
  ScanDesk scans_{feed_};
  CardDesk cards_{app_, feed_};
};

}  // namespace ibid
