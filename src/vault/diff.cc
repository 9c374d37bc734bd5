#include "vault/diff.h"

#include <algorithm>
#include <optional>

namespace ibid {
namespace {

using Items = std::span<const std::string_view>;
using Offset = std::ptrdiff_t;

constexpr Offset kMostEdits = 1'500;
constexpr Offset kMostComparisons = 20'000'000;

// Myers's algorithm. Row d says how far into the old list d edits lead, for each number of them
// that are removals.
using Rows = std::vector<std::vector<Offset>>;

bool ends_in_insertion(const std::vector<Offset>& before, Offset removals) {
  return removals == 0 ||
         (removals < std::ssize(before) && before[removals - 1] < before[removals]);
}

std::vector<Difference> trace_back(const Rows& rows, Offset removals) {
  std::vector<Difference> found;
  for (Offset edits = std::ssize(rows) - 1; edits > 0; --edits) {
    const std::vector<Offset>& before = rows[edits - 1];
    const bool inserted = ends_in_insertion(before, removals);
    if (!inserted) --removals;
    const std::size_t x = before[removals];
    const std::size_t y = before[removals] - (2 * removals) + (edits - 1);
    const Difference step{x, inserted ? x : x + 1, y, inserted ? y + 1 : y};
    if (!found.empty() && found.back().old_start == step.old_end) {
      found.back().old_start = x;
      found.back().new_start = y;
    } else {
      found.push_back(step);
    }
  }
  std::ranges::reverse(found);
  return found;
}

std::optional<std::vector<Difference>> shortest(Items old_items, Items new_items) {
  Rows rows;
  Offset comparisons = 0;
  for (Offset edits = 0; edits <= kMostEdits; ++edits) {
    std::vector<Offset>& row = rows.emplace_back(edits + 1);
    for (Offset removals = 0; removals <= edits; ++removals) {
      Offset x = 0;
      if (edits > 0) {
        const std::vector<Offset>& before = rows[edits - 1];
        x = ends_in_insertion(before, removals) ? before[removals] : before[removals - 1] + 1;
      }
      Offset y = x - (2 * removals) + edits;
      while (x < std::ssize(old_items) && y < std::ssize(new_items) &&
             old_items[x] == new_items[y]) {
        ++x, ++y, ++comparisons;
      }
      row[removals] = x;
      if (x == std::ssize(old_items) && y == std::ssize(new_items))
        return trace_back(rows, removals);
      if (comparisons > kMostComparisons) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Difference> differences(Items old_items, Items new_items) {
  const std::size_t same = std::ranges::mismatch(old_items, new_items).in1 - old_items.begin();
  old_items = old_items.subspan(same);
  new_items = new_items.subspan(same);
  while (!old_items.empty() && !new_items.empty() && old_items.back() == new_items.back()) {
    old_items = old_items.first(old_items.size() - 1);
    new_items = new_items.first(new_items.size() - 1);
  }
  std::vector<Difference> found =
      shortest(old_items, new_items)
          .value_or(std::vector<Difference>{{0, old_items.size(), 0, new_items.size()}});
  for (Difference& one : found) {
    one = {one.old_start + same, one.old_end + same, one.new_start + same, one.new_end + same};
  }
  return found;
}

}  // namespace ibid
