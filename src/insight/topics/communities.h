#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.h"

namespace ibid {

// It has no direction, and several between the same two nodes add up.
struct Tie {
  std::uint32_t one;
  std::uint32_t other;
  float weight;
};

// For each node, the number of its community, which is below `nodes`. Louvain's method, with no
// chance in it, and each community in one piece. A higher resolution gives smaller ones.
std::vector<std::uint32_t> communities_of(std::size_t nodes, const std::vector<Tie>& ties,
                                          double resolution, const Monitor& monitor);

}  // namespace ibid
