#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/process.h"

// Running a program on input that may make it hang, crash or grow without end.
namespace ibid {

// A file with no name, which is gone when it is closed.
Descriptor file_holding(std::string_view bytes);

struct Limits {
  Millis time{30'000};
  std::uint64_t memory = 2'000'000'000;  // Not enforced on macOS.
  std::size_t output = 50'000'000;
  bool low_priority = false;
};

struct RunResult {
  int status = 0;
  std::string output;
  std::string complaint;  // The last line of its standard error.
};

// Runs the command to its end, with the file `input` as its standard input. It dies with this
// process. Throws Fault::timeout, Fault::limit or Fault::damaged (for a crash), with a message that
// is about "reading it", and Fault::cancelled.
RunResult run_limited(Command command, const Descriptor& input, const Limits& limits,
                      const std::stop_token& stop);

}  // namespace ibid
