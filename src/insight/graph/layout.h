#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "insight/graph/forces.h"

namespace ibid {

inline constexpr float kFarthestPlace = 1e6F;
// Placing the islands takes time in proportion to the square of their number.
inline constexpr std::size_t kMaxIslands = 300;

struct LayoutNode {
  std::uint64_t key;     // The same in each version of the graph.
  std::uint32_t island;  // Numbered from 0. Those of one island lie together, apart from others.
};

// Where a graph's nodes were last put.
class GraphLayout {
 public:
  GraphLayout() = default;
  // Bytes that are damaged or of another version give an empty one.
  explicit GraphLayout(std::string_view bytes);
  std::string bytes() const;

  // Known nodes stay where they are, and new ones get free places near their neighbours. Once a
  // third of the nodes have been placed in that way, all are laid out anew.
  std::vector<PlanePoint> arrange(std::span<const LayoutNode> nodes,
                                  std::span<const NodePair> links, const std::stop_token& stop);
  // False if the node is not known.
  bool move(std::uint64_t key, PlanePoint to);

 private:
  struct Placed {
    std::uint64_t key;
    PlanePoint at;
    std::uint64_t island;
  };

  std::vector<std::optional<PlanePoint>> staying(std::span<const LayoutNode> nodes) const;
  const Placed* find(std::uint64_t key) const;

  std::vector<Placed> placed_;  // By key.
  std::uint64_t patched_ = 0;   // Nodes placed one by one since all were laid out.
};

}  // namespace ibid
