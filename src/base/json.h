#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace ibid {

// Objects keep their keys in the order written. Source files add <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

// Throws Fault::damaged, naming `source`, for text that is not JSON or nests over 200 deep.
Json parse_json(std::string_view text, std::string_view source);

// One line. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

}  // namespace ibid
