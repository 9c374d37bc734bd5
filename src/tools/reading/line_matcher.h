#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "document/document.h"

namespace ibid {

struct Pattern {
  std::string text;
  bool regex = false;
  bool match_case = false;
};

// Finds a text or a regular expression in UTF-8 texts. For one thread at a time.
class LineMatcher {
 public:
  static constexpr std::size_t kMaxPatternBytes = 1'000;

  struct Match {
    Range range;
    Range lines;  // Those that hold it, without the last line end.
  };

  // Throws Fault::usage for a pattern that is empty or broken.
  LineMatcher(const Pattern& pattern, Clock::time_point deadline, std::stop_token stop);
  ~LineMatcher();

  // The first of each line. Throws Fault::timeout past the deadline, and Fault::limit for a pattern
  // that needs too much memory.
  std::vector<Match> matches(std::string_view text);

 private:
  struct Engine;

  void check_time() const;
  std::vector<Match> regex_matches(std::string_view text);

  std::string needle_;
  bool match_case_;
  Clock::time_point deadline_;
  std::stop_token stop_;
  std::unique_ptr<Engine> engine_;  // Null if comparing bytes will do.
};

}  // namespace ibid
