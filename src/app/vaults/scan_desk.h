#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "app/activity.h"
#include "app/change_feed.h"

namespace ibid {

class OpenVault;

// The scans that a running server is making searchable, one after the other. Safe on many threads.
class ScanDesk {
 public:
  struct Status {
    std::string vault;  // Its id.
    std::string path;
    std::optional<Activity> progress;
    std::string error;
  };

  explicit ScanDesk(ChangeFeed& feed) : feed_(feed) {}

  // Those that wait, run or have failed. A failed one stays until it is started again, or stopped.
  std::vector<Status> scans();
  // Does nothing if it is under way. Throws for a path that is no readable PDF.
  void start(std::shared_ptr<OpenVault> vault, const std::string& path);
  // The pages that were read are kept. With no path, all of the vault's.
  void stop(std::string_view vault, const std::optional<std::string>& path = std::nullopt);

 private:
  struct Job {
    std::shared_ptr<OpenVault> vault;
    std::string path;
    std::string error;
    std::stop_source stop;
    ActivityMeter meter;
  };

  void work(const std::stop_token& stop);
  void run(Job& job);

  ChangeFeed& feed_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::shared_ptr<Job>> jobs_;
  std::jthread worker_;
};

}  // namespace ibid
