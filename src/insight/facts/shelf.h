#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/index.h"
#include "insight/facts/assertion.h"
#include "insight/store.h"

namespace ibid::facts {

struct Shelved {
  std::string path;
  std::string hash;  // Of the note that it was read from.
  Assertion assertion;
};

// The assertions of a vault's notes, in a file beside its index, with the keys by which those that
// may be about the same thing find each other. For one thread and one piece of work.
class Shelf {
 public:
  using Id = std::int64_t;
  // A key that more assertions have than this says little, and would make the time quadratic.
  static constexpr std::size_t kCommon = 48;

  explicit Shelf(Index& index);

  const Snapshot& snapshot() const { return *snapshot_; }

  // Reads the notes that are new or changed; if they are more than `most`, only the `urgent` ones.
  // Returns how many are left. What it has read stays if it is stopped.
  std::size_t catch_up(const Monitor& monitor, std::size_t most,
                       std::span<const std::string> urgent = {});

  std::size_t unread();

  // Runs `work`, which sees one state of the file and alone may use the calls below. False if the
  // file has gone or proved damaged.
  bool read(const std::function<void()>& work);

  // Takes everything into memory, which is quicker than asking for each.
  std::vector<Id> all();
  // References last as long as the shelf.
  const std::vector<Id>& of_note(const std::string& path);
  // The first kCommon + 1.
  const std::vector<Id>& with_key(std::int64_t key);
  const Shelved& get(Id id);

 private:
  struct Backlog;
  struct Reading;
  struct Queries;

  Backlog backlog();
  void write(std::span<const Reading> readings, Backlog& backlog, bool last);

  Index& index_;
  InsightStore store_;
  std::shared_ptr<const Snapshot> snapshot_;
  Queries* queries_ = nullptr;  // During read().

  std::unordered_map<Id, Shelved> by_id_;
  std::unordered_map<std::string, std::vector<Id>> by_note_;
  std::unordered_map<std::int64_t, std::vector<Id>> by_key_;
};

}  // namespace ibid::facts
