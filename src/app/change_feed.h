#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

namespace ibid {

// Says what has changed, not how. Any number of threads may post and wait. A slow listener hears of
// many changes as one, so nothing piles up.
class ChangeFeed {
 public:
  struct News {
    std::uint64_t position = 0;  // To wait from next.
    bool state = false;
    bool conversations = false;
    std::vector<std::string> notes;  // Ids of vaults.
  };

  void post_state();
  void post_conversations();
  void post_notes(const std::string& vault_id);

  std::uint64_t position() const;
  // Blocks until something is posted after that position. After a stop there may be no news.
  News wait(std::uint64_t after, const std::stop_token& stop) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any posted_;
  std::uint64_t position_ = 0;
  // The position at which each was last posted.
  std::uint64_t state_ = 0;
  std::uint64_t conversations_ = 0;
  std::map<std::string, std::uint64_t> notes_;
};

}  // namespace ibid
