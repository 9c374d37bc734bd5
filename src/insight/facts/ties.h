#pragma once

#include "index/snapshot.h"

namespace ibid::facts {

// What the links between two notes say of their differences. The last that applies counts.
enum class Tie : std::uint8_t {
  none,
  contradicts,
  explains,  // One supersedes or cites the other.
};

Tie tie_between(const Note& a, const Note& b);

}  // namespace ibid::facts
