#include "app/turns/task_desk.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxQueued = 20;
constexpr Millis kTimeToReload{5000};
constexpr Millis kLookAgainAfter{50};

}  // namespace

TaskDesk::TaskDesk(ChangeFeed& feed, Starter start)
    : feed_(feed),
      start_(std::move(start)),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

Json TaskDesk::json(const std::string& conversation) const {
  const std::scoped_lock lock(mutex_);
  const Task none;
  const auto found = tasks_.find(conversation);
  const Task& task = found == tasks_.end() ? none : found->second;
  Json json = {{"grants", task.grants->json()}, {"queue", Json::array()}, {"paused", task.paused}};
  if (task.paused && !task.error.empty()) json["error"] = task.error;
  if (!task.running.empty()) json["running"] = task.running;
  for (const Queued& queued : task.queue) {
    json["queue"].push_back({{"id", queued.id}, {"question", queued.ask.question.value_or("")}});
  }
  return json;
}

void TaskDesk::change(const std::string& conversation, const std::function<void(Task&)>& how) {
  const std::scoped_lock lock(mutex_);
  Task& task = tasks_[conversation];
  how(task);
  if (task.queue.empty()) task.paused = false;
  is_news_ = true;
  changed_.notify_all();
  feed_.post_conversations();
}

std::shared_ptr<Grants> TaskDesk::grants(const std::string& conversation,
                                         std::vector<std::string> vaults) {
  const std::scoped_lock lock(mutex_);
  Task& task = tasks_[conversation];
  const auto was_known = [&](const std::string& id) {
    return std::ranges::contains(task.vaults, id);
  };
  if (!std::ranges::all_of(vaults, was_known)) task.grants->reset();
  task.vaults = std::move(vaults);
  return task.grants;
}

void TaskDesk::end_grants(const std::string& conversation) {
  change(conversation, [](Task& task) { task.grants->reset(); });
}

std::shared_ptr<void> TaskDesk::window() {
  const std::scoped_lock lock(mutex_);
  ++windows_;
  deserted_at_.reset();
  return {nullptr, [this](void*) {
            const std::scoped_lock leaving(mutex_);
            if (--windows_ == 0) deserted_at_ = Clock::now();
            is_news_ = true;
            changed_.notify_all();
          }};
}

void TaskDesk::started(const std::string& conversation, std::string turn) {
  change(conversation, [&](Task& task) { task.running = std::move(turn); });
}

void TaskDesk::ended(const std::string& conversation, bool completed) {
  change(conversation, [&](Task& task) {
    task.running.clear();
    if (!completed) task.paused = true;
  });
}

void TaskDesk::enqueue(const std::string& conversation, Ask ask) {
  change(conversation, [&](Task& task) {
    if (task.queue.size() == kMaxQueued) {
      fail(Fault::limit, "{} questions are waiting already", kMaxQueued);
    }
    task.queue.push_back({random_id(), std::move(ask)});
  });
}

void TaskDesk::set_paused(const std::string& conversation, bool paused) {
  change(conversation, [&](Task& task) { task.paused = paused; });
}

void TaskDesk::remove(const std::string& conversation, std::string_view id) {
  change(conversation, [&](Task& task) {
    if (std::erase_if(task.queue, [&](const Queued& queued) { return queued.id == id; }) == 0) {
      fail(Fault::not_found, "that question is no longer waiting");
    }
  });
}

void TaskDesk::clear_queue(const std::string& conversation) {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, task] : tasks_) {
    if (task.queue.empty() || (!conversation.empty() && id != conversation)) continue;
    task.queue.clear();
    task.paused = false;
    feed_.post_conversations();
  }
}

// The question stays listed until it has started. False if it must be tried again.
bool TaskDesk::start_next(const std::string& conversation, Task& task,
                          std::unique_lock<std::mutex>& lock) {
  Queued next = task.queue.front();
  std::optional<Fault> fault;
  std::string reason;
  lock.unlock();
  try {
    start_(conversation, std::move(next.ask));
  } catch (const std::exception& error) {
    const auto* const known = dynamic_cast<const Error*>(&error);
    fault = known != nullptr ? known->fault() : Fault::io;
    reason = error.what();
  }
  lock.lock();
  if (fault == Fault::conflict) return false;
  if (!fault) std::erase_if(task.queue, [&](const Queued& queued) { return queued.id == next.id; });
  task.error = std::move(reason);
  task.paused = (task.paused || fault) && !task.queue.empty();
  is_news_ = true;
  feed_.post_conversations();
  return true;
}

void TaskDesk::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    is_news_ = false;
    auto next_look = Clock::now() + std::chrono::hours(1);
    if (deserted_at_ && Clock::now() >= *deserted_at_ + kTimeToReload) {
      for (auto& [id, task] : tasks_) task.grants->reset();
      deserted_at_.reset();
    }
    if (deserted_at_) next_look = *deserted_at_ + kTimeToReload;
    for (auto& [id, task] : tasks_) {
      if (task.queue.empty() || task.paused || !task.running.empty()) continue;
      if (!start_next(id, task, lock)) next_look = Clock::now() + kLookAgainAfter;
    }
    changed_.wait_until(lock, stop, next_look, [&] { return is_news_; });
  }
}

}  // namespace ibid
