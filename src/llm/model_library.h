#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/home.h"
#include "base/progress.h"
#include "llm/connect.h"

// The chat models on this machine. Several processes, and several Homes that share one folder of
// models, may call these at once.
namespace ibid {

struct ModelInfo {
  ModelChoice choice;
  std::uint64_t bytes = 0;
  std::string parameters;    // Such as "1.7B"; may be empty.
  std::string quantization;  // Such as "Q4_K_M"; may be empty.
  bool local = true;
};

// By name. Reads a few small files and starts nothing.
std::vector<ModelInfo> built_in_models(const Home& home);
// Names match in any letter case, with or without ":latest", and as they were given to pull_model.
std::optional<ModelInfo> find_built_in_model(const Home& home, std::string_view name);

// The chat models of the user's own Ollama; nothing, within a second, if none is running.
std::optional<std::vector<ModelInfo>> ollama_models();

// Adds a built-in model from
//   Ollama's library   qwen3:1.7b, ollama.com/USER/MODEL
//   Hugging Face       OWNER/REPOSITORY[:QUANTIZATION], holding GGUF files or safetensors
//   a file             PATH.gguf, which is copied
// One that is already there is returned at once, also offline. A stopped download resumes.
ModelInfo pull_model(const Home& home, std::string_view source, const Monitor& monitor);

// Returns what it removed. Throws Fault::not_found.
ModelInfo remove_model(const Home& home, std::string_view name, const Monitor& monitor = {});

struct Recommendation {
  std::string name;  // For pull_model.
  std::uint64_t download_bytes = 0;
};

std::uint64_t machine_memory();
Recommendation recommend_model(std::uint64_t memory_bytes = machine_memory());

}  // namespace ibid
