#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/progress.h"
#include "vault/journal.h"

namespace ibid {

class Writer;

// A copy of a vault's files, against which another program's changes are found and journaled. It is
// kept between uses, so that only what has changed is copied again. Hidden files, installed
// packages and symbolic links are no part of it. See Checkpoint for its use.
class Baseline {
 public:
  static constexpr std::int64_t kMaxBytes = 1'000'000'000;
  // These are copied for one use only.
  static constexpr std::int64_t kMaxIgnoredBytes = 200'000'000;
  // In the vault's data folder; held for as long as the other program runs.
  static constexpr const char* kLockName = "baseline.lock";

  static bool exists(const WritableVault& vault);
  static bool is_open(const WritableVault& vault);
  // It is open, and its process has died.
  static bool is_abandoned(const WritableVault& vault);
  // Notes that the other program still runs.
  static void pulse(const WritableVault& vault);
  // For the holder of both locks, once it is closed.
  static void erase(const WritableVault& vault);

  explicit Baseline(WritableVault vault);

  // Returns how many files there was no room for.
  std::size_t take(const Monitor& monitor);

  // The rest is for the holder of the write lock.
  void open(const std::string& task, const std::string& program);
  // Around a change of ibid's own, while it is open.
  void before(const JournalEntry& own, Writer& writer);
  void after(const JournalEntry& own);
  // Journals all that differs, and returns the paths of which that cannot be undone. If it was
  // abandoned, what was written after the last pulse is somebody else's.
  std::vector<std::string> close(Writer& writer, bool was_abandoned);
  void forget(const std::string& path);

 private:
  enum class Copy { none, lasting, passing };
  struct File {
    std::int64_t stamp = 0;     // As FoundFile's.
    std::int64_t identity = 0;  // Survives a move.
    std::int64_t size = 0;
    std::int64_t mode = 0;
    std::int64_t changed = 0;  // In seconds since 1970. Not stored.
    bool is_placeholder = false;
    Copy copy = Copy::none;
    std::string hash;
  };
  struct Listing {
    std::map<std::string, File> files;
    std::set<std::string> folders;
  };
  class Comparison;

  void look_at(const std::string& path, Listing& into, bool descends) const;
  Listing stored(const std::set<std::string>* only = nullptr);
  void store(const std::string& path, File& file);
  void retake(const std::set<std::string>& paths);
  std::string bytes_of(const std::string& path);

  WritableVault vault_;
  Database database_;
};

}  // namespace ibid
