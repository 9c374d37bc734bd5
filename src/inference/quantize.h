#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace ibid {

// Rounds `values` to integers from -limit to limit, and returns the scale that brings them back.
inline float quantize(std::span<const float> values, int limit, std::span<std::int8_t> integers) {
  float largest = 0;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  const float scale = largest > 0 ? largest / static_cast<float>(limit) : 1;
  std::ranges::transform(values, integers.begin(), [&](float value) {
    return static_cast<std::int8_t>(std::lrint(value / scale));
  });
  return scale;
}

}  // namespace ibid
