#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <stop_token>
#include <vector>

namespace ibid {

struct PlanePoint {
  float x = 0;
  float y = 0;

  PlanePoint& operator+=(PlanePoint other) { return *this = *this + other; }
  PlanePoint operator+(PlanePoint other) const { return {x + other.x, y + other.y}; }
  PlanePoint operator-(PlanePoint other) const { return {x - other.x, y - other.y}; }
  PlanePoint operator*(float factor) const { return {x * factor, y * factor}; }
  float squared() const { return (x * x) + (y * y); }
  float length() const { return std::sqrt(squared()); }
  bool operator==(const PlanePoint&) const = default;
};

// Two places in a list of nodes.
using NodePair = std::pair<std::uint32_t, std::uint32_t>;

// About the distance between neighbours: room for a dot and a short label.
inline constexpr float kNodeSpacing = 64;

inline float radius_holding(std::size_t nodes) {
  return kNodeSpacing * std::sqrt(static_cast<float>(nodes) / std::numbers::pi_v<float>);
}

// The points of a sunflower's spiral, which fill the plane evenly from the origin outwards.
inline PlanePoint spiral_point(std::size_t number) {
  constexpr double kGoldenAngle = 2.399963229728653;
  const double angle = static_cast<double>(number) * kGoldenAngle;
  return PlanePoint{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))} *
         radius_holding(number);
}

// Spreads nodes over about the disc of radius_holding() at the origin, linked ones near each other.
// `leanings` has one for each node: the side to which it tends, at most 1 long. Nodes that follow
// each other start out together. The same input gives the same places, in time n log n plus links.
std::vector<PlanePoint> settle(std::span<const PlanePoint> leanings,
                               std::span<const NodePair> links, const std::stop_token& stop,
                               bool first_in_middle = false);

}  // namespace ibid
