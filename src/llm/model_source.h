#pragma once

#include <string>
#include <string_view>

#include "inference/hub.h"

namespace ibid {

// Where a model is to come from, as the user wrote it.
struct ModelSource {
  enum class Kind { library, hub, file };

  Kind kind;
  std::string location;      // What the engine pulls, the repository, or the path.
  std::string quantization;  // Asked of the hub; may be empty.
  std::string name;          // What it is called once installed.

  // Throws Fault::usage for what can name no model.
  static ModelSource parse(std::string_view text);
};

struct HubPlan {
  HubRepository download;   // Only the files that are needed.
  std::string quantize_to;  // For the engine; empty if the weights stay as they are.
};

// Chooses one GGUF file, or else the safetensors with their tokenizer. Unless a quantization is
// asked for, small models get 8 bits, which is as fast there, and the others 4.
HubPlan plan_download(const HubRepository& repository, std::string_view quantization);

}  // namespace ibid
