#pragma once

#include <cstdint>
#include <span>

namespace ibid {

// products[i] is `query` times the row that starts at rows + i * stride, with the widest SIMD that
// this processor has.
void dot_products(std::span<const std::int8_t> query, const char* rows, std::size_t stride,
                  std::span<float> products);

}  // namespace ibid
