#pragma once

#include <condition_variable>
#include <span>
#include <thread>

#include "app/activity.h"
#include "app/change_feed.h"
#include "app/vaults/open_vault.h"

namespace ibid {

// Work that nobody waits for. The app does it after changes, and so does `ibid index`.
struct UpkeepJob {
  struct Tally {
    std::size_t done = 0;
    std::size_t total = 0;
  };

  std::string_view name;   // Also of its InsightStore, which is deleted when the setting is "off".
  std::string_view label;  // In `ibid status`: "Topics".
  const Setting* setting;
  // Does all that is left, storing each small step, and returns at once if nothing is. Says how far
  // it is through the monitor ("Finding topics"), and only if there is work. A question stops it:
  // it then throws Fault::cancelled at once, and is called again later.
  void (*advance)(OpenVault& vault, const Monitor& monitor);
  // How far the work is, without doing any.
  Tally (*tally)(OpenVault& vault);
  bool uses_model = false;  // Such a job does not run with AI off, or on battery.
  // A question does not stop it, but holds it up inside Monitor::report().
  bool waits_in_place = false;
  // While this holds, the app neither starts it nor lets it go on. It is asked often.
  bool (*is_held)(OpenVault& vault) = nullptr;
};

// In the order in which they run.
std::span<const UpkeepJob> upkeep_jobs();

// Runs them now, for a user who waits. Returns a notice for each that failed.
std::vector<std::string> run_upkeep(OpenVault& vault, bool with_model, const Monitor& monitor);

// Deletes the results of the jobs that are switched off, in every vault.
void forget_switched_off(App& app);

// {name, label, on, done, total} for each job.
Json upkeep_json(OpenVault& vault);

// Runs one vault's jobs on a thread of low priority. It does nothing until the first look().
class InsightUpkeep {
 public:
  InsightUpkeep(OpenVault& vault, ChangeFeed& feed);

  // After the notes, their vectors or the settings have changed. While vectors are pending, the
  // topics will still change, so no model is put to work.
  void look(bool vectors_pending);
  void close();

  std::optional<Activity> activity() const { return meter_.current(); }
  // Why the work does not go on.
  std::string notice() const;
  // Grows whenever a job has done something.
  std::uint64_t edition() const { return edition_; }

 private:
  void run(const std::stop_token& stop);
  // Returns when to come back unasked.
  Millis attempt(const UpkeepJob& job, const std::stop_token& stop);
  bool is_wanted(const UpkeepJob& job) const;
  void set_notice(std::string notice);

  OpenVault& vault_;
  ChangeFeed& feed_;
  ActivityMeter meter_;
  std::atomic<std::uint64_t> edition_ = 0;
  std::vector<const UpkeepJob*> switched_on_;

  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  std::atomic<std::uint64_t> looks_ = 0;
  std::atomic<bool> vectors_pending_ = false;
  std::string notice_;
  std::jthread thread_;
};

}  // namespace ibid
