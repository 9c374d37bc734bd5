#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace ibid {

// Items of the old list, from `old_start` up to `old_end`, that give way to those of the new one.
struct Difference {
  std::size_t old_start = 0;
  std::size_t old_end = 0;
  std::size_t new_start = 0;
  std::size_t new_end = 0;
};

// In order, with equal items between any two. As few items as possible differ, except in lists so
// unlike that finding out would be slow: there, all between the first and last change is one.
std::vector<Difference> differences(std::span<const std::string_view> old_items,
                                    std::span<const std::string_view> new_items);

}  // namespace ibid
