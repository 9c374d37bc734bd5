// Parsed once for all of clang-tidy's runs, which halves their time. The build does not use it, and
// so still finds a missing include.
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
#include <vector>

inline std::string instantiate_json(const nlohmann::ordered_json& json) {
  const nlohmann::ordered_json object = {{"number", 1}, {"text", json.at("").get<std::string>()}};
  return nlohmann::ordered_json::parse(object.dump()).dump();
}
