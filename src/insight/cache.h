#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace ibid {

// What has been worked out from an open vault, in memory: the latest value of each type. Safe on
// many threads. Nothing is made under its lock, so background work never holds up a question.
class InsightCache {
 public:
  // The value that was kept with this stamp, such as a snapshot's revision, or else `make()`.
  template <typename Value, typename Make>
  std::shared_ptr<const Value> get(std::uint64_t stamp, const Make& make) {
    if (const Entry kept = entry(typeid(Value)); kept.value && kept.stamp == stamp) {
      return std::static_pointer_cast<const Value>(kept.value);
    }
    auto made = std::make_shared<const Value>(make());
    const std::scoped_lock lock(mutex_);
    entries_[typeid(Value)] = {stamp, made};
    return made;
  }

  // Whatever its stamp, or null: something to start the next from.
  template <typename Value>
  std::shared_ptr<const Value> last() {
    return std::static_pointer_cast<const Value>(entry(typeid(Value)).value);
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
  }

 private:
  struct Entry {
    std::uint64_t stamp = 0;
    std::shared_ptr<const void> value;
  };

  Entry entry(std::type_index type) {
    const std::scoped_lock lock(mutex_);
    return entries_[type];
  }

  std::mutex mutex_;
  std::map<std::type_index, Entry> entries_;
};

}  // namespace ibid
