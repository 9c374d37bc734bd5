#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace ibid {

// What has become of a cited passage, from best to worst.
enum class CheckState {
  intact,      // It is where it was.
  moved,       // It is whole, elsewhere in its file or in a file of another name.
  unverified,  // It cannot be looked up.
  changed,     // Something like it is there.
  missing,
};

constexpr std::string_view name_of(CheckState state) {
  constexpr std::array<std::string_view, 5> kNames = {"intact", "moved", "unverified", "changed",
                                                      "missing"};
  return kNames.at(std::to_underlying(state));
}

constexpr bool needs_attention(CheckState state) { return state > CheckState::moved; }

}  // namespace ibid
