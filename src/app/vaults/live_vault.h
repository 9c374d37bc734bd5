#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "app/insight/upkeep.h"
#include "app/keeping/saved_answers.h"
#include "app/vaults/vector_upkeep.h"
#include "retrieval/names.h"

namespace ibid {

// A vault that a thread keeps indexed, posting what changes to the feed. Safe on many threads.
class LiveVault {
 public:
  struct Status {
    bool present = false;
    bool paused = false;
    std::size_t notes = 0;
    std::optional<Activity> indexing;
    std::string notice;
    std::optional<Activity> upkeep;
    std::uint64_t insight = 0;  // Grows whenever a background job has done something.
  };

  // `on_notes_changed` is called on that thread.
  LiveVault(App& app, ChangeFeed& feed, const Path& root, std::function<void()> on_notes_changed);
  LiveVault(const LiveVault&) = delete;
  LiveVault& operator=(const LiveVault&) = delete;
  ~LiveVault() { close(); }

  OpenVault& vault() { return vault_; }
  Status status();
  const SavedAnswers& saved_answers() const { return saved_answers_; }
  std::shared_ptr<const NoteNames> names() { return vault_.names(); }

  // Returns once all that has changed on disk is indexed, or soon if that takes long.
  void settle(const std::stop_token& stop = {});
  // Has the saved answers judged again, and the settings heeded. Does not wait.
  void review();
  // Ends the background work. What is indexed can still be read.
  void close();

 private:
  void run(const std::stop_token& stop);
  void pass(bool scan, const std::stop_token& stop);
  void refresh(const std::stop_token& stop);
  bool announce_notes();
  void set_problem(std::string problem);
  std::optional<std::string> behind() const;

  App& app_;
  ChangeFeed& feed_;
  const std::function<void()> on_notes_changed_;
  OpenVault vault_;
  Watch& watch_;
  SavedAnswers saved_answers_;
  VectorUpkeep vectors_;
  InsightUpkeep insight_;
  bool vectors_pending_ = false;
  ActivityMeter reading_;
  std::atomic<bool> review_wanted_ = true;
  std::optional<std::uint64_t> announced_;
  std::optional<Clock::time_point> scanned_at_;

  std::mutex mutex_;  // For those below.
  std::condition_variable_any settled_;
  std::uint64_t asked_ = 0;
  std::uint64_t served_ = 0;
  std::optional<Clock::time_point> busy_since_;
  std::string problem_;
  std::jthread thread_;
};

}  // namespace ibid
