#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "app/change_feed.h"
#include "app/turns/ask.h"
#include "base/clock.h"
#include "tools/approval.h"

namespace ibid {

// What a server holds for each conversation and never stores: its grants, and the questions that
// wait their turn. Safe on many threads.
class TaskDesk {
 public:
  // Throws Fault::conflict while the conversation is busy.
  using Starter = std::function<void(const std::string& conversation, Ask ask)>;

  TaskDesk(ChangeFeed& feed, Starter start);
  // No more questions are started once this returns.
  void close() { worker_ = {}; }

  // `Task` in docs/api-assistant.md.
  Json json(const std::string& conversation) const;

  // Grants that were given for other vaults end.
  std::shared_ptr<Grants> grants(const std::string& conversation, std::vector<std::string> vaults);
  void end_grants(const std::string& conversation);
  // Held for as long as a window is connected. Soon after the last has gone, all grants end.
  std::shared_ptr<void> window();

  void started(const std::string& conversation, std::string turn);
  // The queue pauses unless the task came to its end.
  void ended(const std::string& conversation, bool completed);

  void enqueue(const std::string& conversation, Ask ask);
  void set_paused(const std::string& conversation, bool paused);
  // Throws Fault::not_found.
  void remove(const std::string& conversation, std::string_view id);
  // Of every conversation, if none is named.
  void clear_queue(const std::string& conversation = {});

 private:
  struct Queued {
    std::string id;
    Ask ask;
  };
  struct Task {
    std::shared_ptr<Grants> grants = std::make_shared<Grants>();
    std::vector<std::string> vaults;
    std::string running;
    std::deque<Queued> queue;
    bool paused = false;
    std::string error;  // Why the first in the queue could not start.
  };

  void change(const std::string& conversation, const std::function<void(Task&)>& how);
  void work(const std::stop_token& stop);
  bool start_next(const std::string& conversation, Task& task, std::unique_lock<std::mutex>& lock);

  ChangeFeed& feed_;
  const Starter start_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::string, Task> tasks_;  // None is ever erased.
  bool is_news_ = false;
  int windows_ = 0;
  std::optional<Clock::time_point> deserted_at_;
  std::jthread worker_;
};

}  // namespace ibid
