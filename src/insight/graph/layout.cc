#include "insight/graph/layout.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <optional>

#include "base/clock.h"

namespace ibid {
namespace {

constexpr std::uint64_t kVersion = 1;
constexpr float kStrait = 1.5F * kNodeSpacing;  // Between islands.
constexpr std::size_t kAlwaysPatched = 8;

struct Island {
  std::vector<std::uint32_t> nodes;
  std::map<std::uint32_t, float> ties;  // The number of links with each other island.
  std::optional<PlanePoint> middle;
  float radius = 0;
};

std::vector<Island> islands_of(std::span<const LayoutNode> nodes, std::span<const NodePair> links) {
  std::vector<Island> islands;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].island >= islands.size()) islands.resize(nodes[node].island + 1);
    islands[nodes[node].island].nodes.push_back(node);
  }
  for (Island& island : islands) island.radius = radius_holding(island.nodes.size());
  for (const auto& [a, b] : links) {
    if (nodes[a].island == nodes[b].island) continue;
    ++islands[nodes[a].island].ties[nodes[b].island];
    ++islands[nodes[b].island].ties[nodes[a].island];
  }
  return islands;
}

// The free place beside another island that is nearest to those it is tied to, and to the origin.
PlanePoint berth_for(const Island& island, std::span<const Island> islands) {
  constexpr int kDirections = 24;
  PlanePoint wanted;
  float ties = 0;
  for (const auto& [other, count] : island.ties) {
    if (!islands[other].middle) continue;
    wanted += *islands[other].middle * count;
    ties += count;
  }
  wanted = wanted * (1 / std::max(ties, 1.0F));
  const auto clearance = [&](const Island& other) {
    return island.radius + other.radius + kStrait;
  };
  PlanePoint best;
  float least = std::numeric_limits<float>::max();
  for (const Island& beside : islands) {
    for (int step = 0; beside.middle && step < kDirections; ++step) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / kDirections;
      const PlanePoint at =
          *beside.middle + (PlanePoint{std::cos(angle), std::sin(angle)} * (clearance(beside) + 1));
      const float cost = (at - wanted).length() + (1.5F * at.length());
      const auto is_in_the_way = [&](const Island& other) {
        return other.middle && (at - *other.middle).length() < clearance(other);
      };
      if (cost < least && std::ranges::none_of(islands, is_in_the_way)) {
        least = cost;
        best = at;
      }
    }
  }
  return best;
}

void moor(std::vector<Island>& islands) {
  std::vector<Island*> by_size;
  for (Island& island : islands) {
    if (!island.middle && !island.nodes.empty()) by_size.push_back(&island);
  }
  std::ranges::stable_sort(by_size, std::greater(), &Island::radius);
  for (Island* island : by_size) island->middle = berth_for(*island, islands);
}

std::vector<PlanePoint> lay_out(std::span<const LayoutNode> nodes, std::span<const NodePair> links,
                                const std::stop_token& stop) {
  std::vector<Island> islands = islands_of(nodes, links);
  moor(islands);
  std::vector<std::uint32_t> rank(nodes.size());
  for (const Island& island : islands) {
    for (std::uint32_t i = 0; i < island.nodes.size(); ++i) rank[island.nodes[i]] = i;
  }
  std::vector<std::vector<NodePair>> inner(islands.size());
  std::vector<PlanePoint> leanings(nodes.size());
  std::vector<float> degrees(nodes.size(), 1);
  for (const auto& [a, b] : links) {
    ++degrees[a];
    ++degrees[b];
    if (nodes[a].island == nodes[b].island) {
      inner[nodes[a].island].emplace_back(rank[a], rank[b]);
      continue;
    }
    const PlanePoint across = islands[nodes[b].island].middle.value_or(PlanePoint()) -
                              islands[nodes[a].island].middle.value_or(PlanePoint());
    leanings[a] += across * (1 / across.length());
    leanings[b] += across * (-1 / across.length());
  }
  std::vector<PlanePoint> places(nodes.size());
  for (std::size_t number = 0; number < islands.size(); ++number) {
    const Island& island = islands[number];
    if (!island.middle) continue;
    std::vector<PlanePoint> own;
    own.reserve(island.nodes.size());
    for (const std::uint32_t node : island.nodes)
      own.push_back(leanings[node] * (1 / degrees[node]));
    own = settle(own, inner[number], stop);
    const PlanePoint mean = std::accumulate(own.begin(), own.end(), PlanePoint()) *
                            (1 / static_cast<float>(own.size()));
    float reach = island.radius;
    for (const PlanePoint at : own) reach = std::max(reach, (at - mean).length());
    const float shrink = islands.size() > 1 ? island.radius / reach : 1;
    for (const std::uint32_t node : island.nodes) {
      places[node] = *island.middle + ((own[rank[node]] - mean) * shrink);
    }
  }
  return places;
}

// Finds room among the places that are taken.
class Vacancies {
 public:
  void take(PlanePoint at) { cells_[cell_of(at, 0, 0)].push_back(at); }

  PlanePoint take_near(PlanePoint wanted) {
    // A crowd that wants one place does not search the same spiral again for each of its nodes.
    std::size_t& step = searched_[cell_of(wanted, 0, 0)];
    const auto tried = [&] { return wanted + (spiral_point(step) * 0.5F); };
    while (!is_free(tried())) ++step;
    take(tried());
    return tried();
  }

 private:
  static constexpr float kRoom = 0.6F * kNodeSpacing;

  static std::int64_t cell_of(PlanePoint at, int right, int down) {
    return ((static_cast<std::int64_t>(std::floor(at.x / kRoom)) + right) * 1'000'003) +
           static_cast<std::int64_t>(std::floor(at.y / kRoom)) + down;
  }

  bool is_free(PlanePoint at) const {
    const auto is_near = [&](PlanePoint other) { return (at - other).length() < kRoom; };
    for (int around = 0; around < 9; ++around) {
      const auto cell = cells_.find(cell_of(at, (around % 3) - 1, (around / 3) - 1));
      if (cell != cells_.end() && std::ranges::any_of(cell->second, is_near)) return false;
    }
    return true;
  }

  tsl::robin_map<std::int64_t, std::vector<PlanePoint>> cells_;
  tsl::robin_map<std::int64_t, std::size_t> searched_;
};

std::vector<PlanePoint> patch(std::span<const LayoutNode> nodes, std::span<const NodePair> links,
                              std::span<const std::optional<PlanePoint>> known,
                              const std::stop_token& stop) {
  std::vector<Island> islands = islands_of(nodes, links);
  Vacancies vacancies;
  for (Island& island : islands) {
    PlanePoint sum;
    float count = 0;
    for (const std::uint32_t node : island.nodes) {
      const auto at = known[node];
      if (!at) continue;
      vacancies.take(*at);
      sum += *at;
      ++count;
    }
    if (count > 0) island.middle = sum * (1 / count);
  }
  moor(islands);
  std::vector<std::optional<PlanePoint>> beside(nodes.size());
  for (const auto& [a, b] : links) {
    if (nodes[a].island != nodes[b].island) continue;
    if (!beside[a]) beside[a] = known[b];
    if (!beside[b]) beside[b] = known[a];
  }
  std::vector<PlanePoint> places(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    check_stop(stop);
    const PlanePoint middle = islands[nodes[node].island].middle.value_or(PlanePoint());
    const auto at = known[node];
    places[node] = at ? *at : vacancies.take_near(beside[node].value_or(middle));
  }
  return places;
}

}  // namespace

GraphLayout::GraphLayout(std::string_view bytes) {
  std::array<std::uint64_t, 2> head{};
  if (bytes.size() <= sizeof head || (bytes.size() - sizeof head) % sizeof(Placed) != 0) return;
  std::memcpy(head.data(), bytes.data(), sizeof head);
  if (head[0] != kVersion) return;
  patched_ = head[1];
  bytes.remove_prefix(sizeof head);
  placed_.resize(bytes.size() / sizeof(Placed));
  std::memcpy(placed_.data(), bytes.data(), bytes.size());
  const auto is_sane = [](const Placed& node) { return node.at.length() < kFarthestPlace * 2; };
  if (!std::ranges::all_of(placed_, is_sane) ||
      !std::ranges::is_sorted(placed_, {}, &Placed::key)) {
    placed_.clear();
  }
}

std::string GraphLayout::bytes() const {
  const std::array head{kVersion, patched_};
  return std::string(reinterpret_cast<const char*>(head.data()), sizeof head)
      .append(reinterpret_cast<const char*>(placed_.data()), placed_.size() * sizeof(Placed));
}

const GraphLayout::Placed* GraphLayout::find(std::uint64_t key) const {
  const auto found = std::ranges::lower_bound(placed_, key, {}, &Placed::key);
  return found != placed_.end() && found->key == key ? &*found : nullptr;
}

// Islands have no lasting names. Each carries on the old one with which it shares most nodes.
std::vector<std::optional<PlanePoint>> GraphLayout::staying(
    std::span<const LayoutNode> nodes) const {
  using Succession = std::pair<std::uint64_t, std::uint64_t>;
  std::map<Succession, std::size_t> shared;
  for (const LayoutNode& node : nodes) {
    if (const Placed* old = find(node.key)) ++shared[{old->island, node.island}];
  }
  std::vector<std::pair<Succession, std::size_t>> by_count(shared.begin(), shared.end());
  std::ranges::stable_sort(by_count, std::greater(), [](const auto& one) { return one.second; });
  std::map<std::uint64_t, std::uint64_t> heirs;
  std::map<std::uint64_t, std::uint64_t> forebears;
  for (const auto& [succession, count] : by_count) {
    const auto [old, now] = succession;
    if (heirs.contains(old) || forebears.contains(now)) continue;
    heirs[old] = now;
    forebears[now] = old;
  }
  std::vector<std::optional<PlanePoint>> places;
  places.reserve(nodes.size());
  for (const LayoutNode& node : nodes) {
    const Placed* old = find(node.key);
    const auto forebear = forebears.find(node.island);
    const bool stays =
        old != nullptr && forebear != forebears.end() && forebear->second == old->island;
    places.push_back(stays ? std::optional(old->at) : std::nullopt);
  }
  return places;
}

std::vector<PlanePoint> GraphLayout::arrange(std::span<const LayoutNode> nodes,
                                             std::span<const NodePair> links,
                                             const std::stop_token& stop) {
  const auto known = staying(nodes);
  const auto homeless =
      static_cast<std::size_t>(std::ranges::count(known, std::optional<PlanePoint>()));
  patched_ += homeless;
  const bool anew = homeless == nodes.size() ||
                    (homeless > 0 && patched_ > std::max(kAlwaysPatched, nodes.size() / 3));
  if (anew) patched_ = 0;
  std::vector<PlanePoint> places =
      anew ? lay_out(nodes, links, stop) : patch(nodes, links, known, stop);
  placed_.clear();
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    placed_.push_back({nodes[node].key, places[node], nodes[node].island});
  }
  std::ranges::sort(placed_, {}, &Placed::key);
  return places;
}

bool GraphLayout::move(std::uint64_t key, PlanePoint to) {
  const Placed* node = find(key);
  if (node != nullptr) placed_[static_cast<std::size_t>(node - placed_.data())].at = to;
  return node != nullptr;
}

}  // namespace ibid
