#include "tools/reading/times.h"

#include <array>
#include <ctime>

#include "base/format.h"

namespace ibid {

std::string clock_text(std::int64_t time) {
  const auto seconds = static_cast<std::time_t>(time);
  std::tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &local)};
}

std::string fate_of(const Version& version) {
  std::string_view who = "by hand in ibid";
  if (version.by == kOutside) who = "outside ibid";
  if (version.by == "assistant") who = "by the assistant";
  if (version.by == "mcp") who = "by an MCP client";
  return formatted("{} {}", version.deleted ? "deleted" : "changed", who);
}

}  // namespace ibid
