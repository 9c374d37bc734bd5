// Parsed and instantiated once for all files, which halves the time of Clang and clang-tidy. The
// sanitizer build uses GCC without it, and so still finds a missing include.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <format>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

inline std::string instantiate_json(const nlohmann::ordered_json& json) {
  nlohmann::ordered_json object = {{"number", 1}, {"text", json.at("").get<std::string>()}};
  object["list"].push_back(json.value("", std::string()));
  object.update(json);
  return nlohmann::ordered_json::parse(object.dump()).dump();
}
