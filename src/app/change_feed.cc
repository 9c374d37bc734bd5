#include "app/change_feed.h"

namespace ibid {

void ChangeFeed::post_state() {
  const std::scoped_lock lock(mutex_);
  state_ = ++position_;
  posted_.notify_all();
}

void ChangeFeed::post_conversations() {
  const std::scoped_lock lock(mutex_);
  conversations_ = ++position_;
  posted_.notify_all();
}

void ChangeFeed::post_notes(const std::string& vault_id) {
  const std::scoped_lock lock(mutex_);
  notes_[vault_id] = ++position_;
  posted_.notify_all();
}

std::uint64_t ChangeFeed::position() const {
  const std::scoped_lock lock(mutex_);
  return position_;
}

ChangeFeed::News ChangeFeed::wait(std::uint64_t after, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  posted_.wait(lock, stop, [&] { return position_ > after; });
  News news{position_, state_ > after, conversations_ > after};
  for (const auto& [vault_id, position] : notes_) {
    if (position > after) news.notes.push_back(vault_id);
  }
  return news;
}

}  // namespace ibid
