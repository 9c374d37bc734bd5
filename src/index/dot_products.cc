#include "index/dot_products.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/dot_products.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ibid::HWY_NAMESPACE {

void dot_rows(const std::int8_t* query, std::size_t size, const char* rows, std::size_t stride,
              float* products, std::size_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<std::int8_t> bytes;
  const hn::Repartition<std::int32_t, decltype(bytes)> sums;
  const std::size_t step = hn::Lanes(bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const auto* row = reinterpret_cast<const std::int8_t*>(rows + (i * stride));
    auto sum = hn::Zero(sums);
    std::size_t at = 0;
    for (; at + step <= size; at += step) {
      sum = hn::SumOfMulQuadAccumulate(sums, hn::LoadU(bytes, query + at),
                                       hn::LoadU(bytes, row + at), sum);
    }
    std::int32_t total = hn::ReduceSum(sums, sum);
    for (; at < size; ++at) total += query[at] * row[at];
    products[i] = static_cast<float>(total);
  }
}

void add_distances(std::uint64_t query, const std::uint64_t* words, std::uint16_t* distances,
                   std::size_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<std::uint64_t> wide;
  const hn::Rebind<std::uint16_t, decltype(wide)> narrow;
  std::size_t i = 0;
  for (; i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) {
    const auto bits =
        hn::PopulationCount(hn::Xor(hn::LoadU(wide, words + i), hn::Set(wide, query)));
    hn::StoreU(hn::Add(hn::LoadU(narrow, distances + i), hn::TruncateTo(narrow, bits)), narrow,
               distances + i);
  }
  for (; i < count; ++i) distances[i] += hwy::PopCount(words[i] ^ query);
}

}  // namespace ibid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ibid {

HWY_EXPORT(dot_rows);
HWY_EXPORT(add_distances);

void add_bit_distances(std::uint64_t query, const std::uint64_t* words,
                       std::span<std::uint16_t> distances) {
  HWY_DYNAMIC_DISPATCH(add_distances)(query, words, distances.data(), distances.size());
}

void dot_products(std::span<const std::int8_t> query, const char* rows, std::size_t stride,
                  std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(dot_rows)
  (query.data(), query.size(), rows, stride, products.data(), products.size());
}

}  // namespace ibid
#endif
