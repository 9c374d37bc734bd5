#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"

namespace ibid {

// What the header of a GGUF file says about its model.
struct GgufFacts {
  std::uint64_t context_tokens = 0;  // 0 if it is not stated.
  std::string chat_template;         // In Jinja; may be empty.
  std::string markup_tokens;         // The tokens that look like <this> or [this], joined.
  bool is_split = false;             // One of several files.
};

// Reads only the header. Throws Fault::damaged for what is not a GGUF file of version 2 or 3.
GgufFacts read_gguf(const Path& file);

}  // namespace ibid
