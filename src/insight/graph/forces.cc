#include "insight/graph/forces.h"

#include <algorithm>
#include <numeric>

#include "base/clock.h"

namespace ibid {
namespace {

// Repulsion that falls with distance, against a pull to the middle that grows with it, comes to
// rest as an evenly filled disc. Their ratio sets the spacing.
constexpr float kGravity = 0.06F;
constexpr float kCharge =
    1.15F * kGravity * kNodeSpacing * kNodeSpacing / std::numbers::pi_v<float>;
constexpr float kSpring = 0.25F;
constexpr float kClosest = 0.62F * kNodeSpacing;
constexpr float kMomentum = 0.6F;
constexpr std::uint32_t kLeafNodes = 12;

// Cuts the nodes in halves, again and again, so that a far crowd can push as one (Barnes and Hut).
class Crowds {
 public:
  explicit Crowds(std::span<const PlanePoint> places) : places_(places), order_(places.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    add(0, static_cast<std::uint32_t>(order_.size()));
  }

  // Neighbours in this order are neighbours in the plane.
  const std::vector<std::uint32_t>& order() const { return order_; }

  // What all others do to a node: `heat` scales their repulsion, but not their elbows.
  PlanePoint push_on(std::uint32_t node, float heat) const {
    const PlanePoint at = places_[node];
    PlanePoint push;
    for (std::uint32_t i = 0; i < crowds_.size();) {
      const Crowd& crowd = crowds_[i];
      const PlanePoint away = at - crowd.middle;
      if (away.squared() > crowd.far_squared) {
        push += away * (heat * kCharge * static_cast<float>(crowd.size) / away.squared());
        i = crowd.next;
        continue;
      }
      if (crowd.next != ++i) continue;
      for (const std::uint32_t other : std::span(order_).subspan(crowd.first, crowd.size)) {
        const PlanePoint apart = at - places_[other];
        const float squared = std::max(apart.squared(), 1.0F);
        push += apart * (heat * kCharge / squared);
        if (squared < kClosest * kClosest)
          push += apart * (0.3F * ((kClosest / std::sqrt(squared)) - 1));
      }
    }
    return push;
  }

 private:
  struct Crowd {
    PlanePoint middle;
    float far_squared;  // From there on it counts as one.
    std::uint32_t first;
    std::uint32_t size;
    std::uint32_t next;  // The crowd after all of its parts.
  };

  void add(std::uint32_t first, std::uint32_t size) {
    const auto members = std::span(order_).subspan(first, size);
    PlanePoint sum;
    PlanePoint least = places_[members.front()];
    PlanePoint most = least;
    for (const std::uint32_t node : members) {
      const PlanePoint at = places_[node];
      sum += at;
      least = {std::min(least.x, at.x), std::min(least.y, at.y)};
      most = {std::max(most.x, at.x), std::max(most.y, at.y)};
    }
    const PlanePoint extent = most - least;
    const float far = std::max(0.8F * extent.length(), kClosest + (extent.length() / 2));
    const std::size_t own = crowds_.size();
    crowds_.push_back({sum * (1.0F / static_cast<float>(size)), far * far, first, size, 0});
    if (size > kLeafNodes) {
      std::ranges::nth_element(members, members.begin() + (size / 2), {}, [&](std::uint32_t node) {
        return extent.x > extent.y ? places_[node].x : places_[node].y;
      });
      add(first, size / 2);
      add(first + (size / 2), size - (size / 2));
    }
    crowds_[own].next = static_cast<std::uint32_t>(crowds_.size());
  }

  std::span<const PlanePoint> places_;
  std::vector<std::uint32_t> order_;
  std::vector<Crowd> crowds_;
};

std::vector<PlanePoint> first_places(std::size_t nodes) {
  std::vector<PlanePoint> spiral(nodes);
  for (std::size_t i = 0; i < nodes; ++i) spiral[i] = spiral_point(i);
  const Crowds crowds(spiral);
  std::vector<PlanePoint> places;
  places.reserve(nodes);
  for (const std::uint32_t point : crowds.order()) places.push_back(spiral[point]);
  return places;
}

}  // namespace

std::vector<PlanePoint> settle(std::span<const PlanePoint> leanings,
                               std::span<const NodePair> links, const std::stop_token& stop,
                               bool first_in_middle) {
  const std::size_t nodes = leanings.size();
  if (nodes < 2) return std::vector<PlanePoint>(nodes);
  std::vector<PlanePoint> places = first_places(nodes);
  if (first_in_middle) std::swap(places[0], *std::ranges::find(places, PlanePoint()));
  std::vector<PlanePoint> speeds(nodes);
  std::vector<float> degrees(nodes);
  for (const auto& [a, b] : links) {
    ++degrees[a];
    ++degrees[b];
  }
  const float radius = radius_holding(nodes);
  const float longest_step = std::max(radius / 6, kNodeSpacing);
  const int rounds = nodes < 500 ? 300 : 90;
  for (int round = 0; round < rounds; ++round) {
    check_stop(stop);
    const float left = 1 - (static_cast<float>(round) / static_cast<float>(rounds));
    const float heat = left * left;
    const Crowds crowds(places);
    for (const std::uint32_t node : crowds.order()) {
      const PlanePoint to_middle = (leanings[node] * (radius / 2)) - places[node];
      speeds[node] += crowds.push_on(node, heat) + (to_middle * (heat * kGravity));
    }
    for (const auto& [a, b] : links) {
      const PlanePoint along = places[b] - places[a];
      const float length = std::max(along.length(), 1.0F);
      // The pull of a long link levels off, or a few would fold the whole graph into a knot.
      const float stretch = std::min(length - kNodeSpacing, 4 * kNodeSpacing);
      const PlanePoint pull = along * (heat * kSpring * stretch / length);
      speeds[a] += pull * (1 / degrees[a]);
      speeds[b] += pull * (-1 / degrees[b]);
    }
    for (std::size_t node = 0; node < nodes; ++node) {
      PlanePoint& speed = speeds[node];
      speed = speed * (kMomentum * std::min(1.0F, longest_step / (speed.length() + 1e-3F)));
      places[node] += speed;
    }
    if (first_in_middle) places[0] = {};
  }
  return places;
}

}  // namespace ibid
