#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "document/dates/dates.h"

// One day, and perhaps a time, from a few English words. All is on the user's own clock.
namespace ibid {

struct When {
  Date day;
  std::optional<std::chrono::minutes> time;
  std::string repeat;  // A rule that repeat.h reads, such as "every 2 weeks".

  bool operator==(const When&) const = default;
};

// Which Friday, or which 4 March, the bare words mean.
enum class Leaning { ahead, nearest };

// Reads all of the words. Throws Fault::usage, saying why, if they are no date, an impossible one,
// or one that can be read in two ways.
When read_when(std::string_view words, std::chrono::sys_seconds now,
               Leaning leaning = Leaning::ahead);

struct DatedWords {
  std::string words;
  std::string when;  // Empty if the sentence names no time. read_when() may still refuse it.
};

// "call Adam tomorrow at 6pm" gives "call Adam" and "tomorrow at 6pm".
DatedWords split_when(std::string_view sentence);

// "Tue 5 Jan 2027, 18:00".
std::string when_text(const When& when);
// "18:00".
std::string time_text(std::chrono::minutes time);

// The first moment at which the clock shows that time, or a later one if it skips it.
std::chrono::sys_seconds moment_of(Date day, std::chrono::minutes time);

}  // namespace ibid
