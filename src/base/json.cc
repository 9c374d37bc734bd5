#include "base/json.h"

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ibid {

Json parse_json(std::string_view text, std::string_view source) {
  constexpr int kMaxDepth = 200;
  const auto within_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) fail(Fault::damaged, "{} nests deeper than {}", source, kMaxDepth);
    return true;
  };
  Json value = Json::parse(text, within_depth, /*allow_exceptions=*/false);
  if (value.is_discarded()) fail(Fault::damaged, "{} is not valid JSON", source);
  return value;
}

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ibid
