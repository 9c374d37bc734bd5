#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/app.h"

namespace ibid {

struct Finding {
  enum class Level { fine, advice, fault };

  Level level;
  std::string subject;
  std::string text;  // What was found and, unless it is fine, what to do.
};

// How to get a chat model: the one that suits this machine, or one of a running Ollama.
std::string model_offer();

// Tries each part of the set-up. Downloads nothing, and calls no other machine.
std::vector<Finding> check_set_up(const Home& home, const std::optional<Path>& vault);

}  // namespace ibid
