#include "app/turns/turn_log.h"

#include <ranges>

#include "base/error.h"

namespace ibid {
namespace {

// The most that a kill loses.
constexpr Millis kSavedEvery{250};

}  // namespace

TurnLog::TurnLog(Conversations& store, TurnRecord turn, const TurnFiles& files)
    : store_(store),
      head_(std::move(turn)),
      alive_(store.begin_turn(head_, files)),
      saver_([this](const std::stop_token& stop) { keep_saving(stop); }) {}

std::int64_t TurnLog::elapsed() const {
  return std::chrono::floor<Millis>(Clock::now() - started_).count();
}

void TurnLog::add(TurnEvent event) {
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(event));
  changed_.notify_all();
}

void TurnLog::keep_saving(const std::stop_token& stop) {
  for (std::size_t saved = 0; !stop.stop_requested();) {
    try {
      pause_for(kSavedEvery, stop);
      const std::vector<TurnEvent> unsaved = wait(saved, stop).events;
      store_.append(head_.id, unsaved);
      saved += unsaved.size();
    } catch (const Error&) {
      continue;  // end() saves the whole log, and tells if it cannot.
    }
  }
}

TurnRecord TurnLog::folded() const {
  const std::scoped_lock lock(mutex_);
  TurnRecord turn = head_;
  for (const TurnEvent& event : events_) fold_event(turn, event);
  return turn;
}

TurnRecord TurnLog::end(TurnRecord turn) {
  saver_ = {};
  turn.milliseconds = elapsed();
  TurnEvent last;
  try {
    last = store_.end_turn(turn, events_);
  } catch (const Error& error) {
    turn.notices.push_back(formatted("This answer could not be saved: {}", error.what()));
    last = end_event(turn);
  }
  alive_.reset();
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(last));
  over_ = true;
  changed_.notify_all();
  return turn;
}

TurnLog::News TurnLog::wait(std::size_t after, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return over_ || events_.size() > after; });
  return News::of(events_, after);
}

TurnLog::News TurnLog::News::of(std::span<const TurnEvent> log, std::size_t after) {
  // A listener may have had events that a kill kept from being saved.
  if (!log.empty() && log.back().kind == "end") after = std::min(after, log.size() - 1);
  return {after, std::ranges::to<std::vector>(log.subspan(std::min(after, log.size())))};
}

bool TurnLog::is_over() const {
  const std::scoped_lock lock(mutex_);
  return over_;
}

void TurnLog::wait_until_over(Millis patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return over_; });
}

}  // namespace ibid
