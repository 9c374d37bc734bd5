#pragma once

#include <format>
#include <string>
#include <string_view>

namespace ibid {

std::string formatted_from(std::string_view pattern, std::format_args arguments);

// std::format, compiled once: used directly, it doubles the build time of each file.
template <typename... Args>
std::string formatted(std::format_string<Args...> pattern, Args&&... arguments) {
  return formatted_from(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace ibid
