#include "chat/task.h"

#include <utility>

namespace ibid {

bool Steering::add(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return false;
  unread_.emplace_back(text);
  if (on_added_) on_added_(text);
  return true;
}

bool Steering::has_any() const {
  const std::scoped_lock lock(mutex_);
  return !unread_.empty();
}

std::vector<std::string> Steering::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(unread_, {});
}

bool Steering::close_if_read() {
  const std::scoped_lock lock(mutex_);
  closed_ = unread_.empty();
  return closed_;
}

std::vector<std::string> Steering::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  return std::exchange(unread_, {});
}

}  // namespace ibid
