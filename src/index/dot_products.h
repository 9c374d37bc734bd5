#pragma once

#include <cstdint>
#include <span>

namespace ibid {

// products[i] is `query` times the row that starts at rows + i * stride, with the widest SIMD that
// this processor has.
void dot_products(std::span<const std::int8_t> query, const char* rows, std::size_t stride,
                  std::span<float> products);

// Adds to distances[i] the number of bits in which words[i] differs from `query`.
void add_bit_distances(std::uint64_t query, const std::uint64_t* words,
                       std::span<std::uint16_t> distances);

}  // namespace ibid
