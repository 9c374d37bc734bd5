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

}  // namespace ibid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ibid {

HWY_EXPORT(dot_rows);

void dot_products(std::span<const std::int8_t> query, const char* rows, std::size_t stride,
                  std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(dot_rows)
  (query.data(), query.size(), rows, stride, products.data(), products.size());
}

}  // namespace ibid
#endif
