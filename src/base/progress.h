#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string_view>

namespace ibid {

struct Progress {
  enum class Unit { items, bytes };

  std::string_view what;  // Such as "Reading notes". A new text starts a new step.
  std::uint64_t done = 0;
  std::uint64_t total = 0;  // 0 when it is not known.
  Unit unit = Unit::items;
};

// How long work is watched and stopped. The default shows nothing and never stops.
struct Monitor {
  // May be called from any thread, but never from two at once.
  std::function<void(const Progress&)> on_progress;
  std::stop_token stop;

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
};

}  // namespace ibid
