#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/activity.h"
#include "app/app.h"
#include "app/change_feed.h"
#include "llm/model_library.h"

namespace ibid {

// The chat model in use and the download under way, as a running server knows them. Reading them
// never waits for the network. Safe on many threads.
class ModelDesk {
 public:
  struct InUse {
    std::string name;
    bool local = false;  // True only once that is known.
    std::string problem;
  };
  struct Download {
    std::string source;
    std::optional<Activity> progress;
    std::string error;
  };

  ModelDesk(App& app, ChangeFeed& feed) : app_(app), feed_(feed) {}

  std::optional<InUse> in_use();
  // See use_model.
  void use(std::string_view name, const std::stop_token& stop);
  // See pick_model.
  ModelInfo pick(std::string_view name, const std::stop_token& stop);

  // A failed one stays until the next is started, or it is stopped.
  std::optional<Download> download();
  // Throws Fault::conflict while another runs.
  void start_download(const std::string& source);
  void stop_download();

 private:
  InUse ask(const ModelChoice& choice, const std::stop_token& stop);
  void now_using(const ModelInfo& model);

  App& app_;
  ChangeFeed& feed_;
  ActivityMeter meter_;
  std::mutex starting_;  // For the downloader.

  std::mutex mutex_;  // For those below.
  std::optional<InUse> known_;
  Clock::time_point known_at_;
  bool asking_ = false;
  std::optional<Download> download_;
  std::jthread asker_;
  std::jthread downloader_;
};

}  // namespace ibid
