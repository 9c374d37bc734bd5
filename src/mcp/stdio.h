#pragma once

#include <optional>
#include <stop_token>

#include "base/home.h"

namespace ibid::mcp {

// Serves one vault on standard input and output, until the input ends or the stop. Throws
// Fault::usage if no vault is named and the current folder lies in none.
void serve_stdio(const Home& home, const std::optional<Path>& vault, bool allow_writes,
                 const std::stop_token& stop);

}  // namespace ibid::mcp
