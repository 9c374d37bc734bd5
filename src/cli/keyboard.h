#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "base/clock.h"

namespace ibid::cli {

// Whether somebody can be asked: piped input never answers.
bool has_keyboard();

struct Typed {
  enum class Kind { line, ended, nothing };
  Kind kind;
  std::string line;  // Trimmed.
};

// A line from the terminal, without the line editor. Nothing after the deadline or a stop.
Typed typed_line(Clock::time_point deadline, const std::stop_token& stop);

// What standard input gives. At a terminal it is asked for, and not shown as it is typed.
// Throws Fault::cancelled.
std::string read_secret(std::string_view prompt, const std::stop_token& stop);

// So that what was typed before a question is not taken for its answer.
void discard_typed();

}  // namespace ibid::cli
