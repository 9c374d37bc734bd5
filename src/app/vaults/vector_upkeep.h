#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/activity.h"
#include "app/change_feed.h"
#include "app/vaults/open_vault.h"

namespace ibid {

// Fetches a vault's search model and reranker and has the runtime build its vectors, as far as the
// settings allow, on a thread of its own. It does nothing until the first call of look().
class VectorUpkeep {
 public:
  VectorUpkeep(const Home& home, OpenVault& vault, ChangeFeed& feed);

  // After the notes or the settings have changed.
  void look();
  void close();

  std::optional<Activity> activity() const { return meter_.current(); }
  // Why the work does not go on.
  std::string notice() const;

 private:
  void run(const std::stop_token& stop);
  // Returns when to come back unasked.
  Millis advance(const std::stop_token& stop);
  // Shows a download, and ends it when the settings no longer want it.
  Monitor fetching(std::string_view what, const std::stop_token& stop);
  void build_at_endpoint(const std::stop_token& stop);
  void follow_backlog(const Coverage& coverage);
  void rest(std::string notice);
  void set_notice(std::string notice);

  const Home& home_;
  OpenVault& vault_;
  ChangeFeed& feed_;
  ActivityMeter meter_;
  std::size_t embedded_ = 0;
  std::optional<Clock::time_point> advanced_;  // When the runtime was last asked, or last added.
  std::optional<Clock::time_point> failed_;
  std::string failed_model_;

  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  bool wanted_ = false;
  std::string notice_;
  std::jthread thread_;
};

}  // namespace ibid
