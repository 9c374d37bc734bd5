#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "store/conversations.h"

namespace ibid {

// The log of a turn that this process runs. Listeners get an event at once; the store gets it a
// moment later, with those that came meanwhile. One thread writes, and any number may listen.
class TurnLog {
 public:
  // Stores the turn as running; see Conversations::begin_turn.
  TurnLog(Conversations& store, TurnRecord turn, const TurnFiles& files);
  TurnLog(const TurnLog&) = delete;
  TurnLog& operator=(const TurnLog&) = delete;

  // Before any event.
  const TurnRecord& head() const { return head_; }
  std::int64_t elapsed() const;

  void add(TurnEvent event);
  // What the events so far add up to.
  TurnRecord folded() const;
  // Saves all and adds `end`. If the store refuses, listeners are told so in a notice of that turn.
  TurnRecord end(TurnRecord turn);

  // The events after that many; once the turn is over, at least its `end`.
  struct News {
    std::size_t skipped = 0;
    std::vector<TurnEvent> events;

    static News of(std::span<const TurnEvent> log, std::size_t after);
  };
  // Waits until there is news, or a stop.
  News wait(std::size_t after, const std::stop_token& stop) const;
  bool is_over() const;
  void wait_until_over(Millis patience) const;

 private:
  void keep_saving(const std::stop_token& stop);

  Conversations& store_;
  TurnRecord head_;
  std::optional<FileLock> alive_;
  const Clock::time_point started_ = Clock::now();

  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::vector<TurnEvent> events_;
  bool over_ = false;
  std::jthread saver_;
};

}  // namespace ibid
