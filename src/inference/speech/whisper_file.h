#pragma once

#include <array>

#include "base/file.h"
#include "base/progress.h"

namespace ibid {

// What is read of a Whisper model as Transformers lays it out.
inline constexpr std::array<std::string_view, 4> kWhisperFiles = {
    "config.json", "preprocessor_config.json", "vocab.json", "model.safetensors"};

// Writes the model in the folder `source` as a whisper.cpp file, with 8-bit weights. The file
// appears whole or not at all. Throws Fault::damaged for another kind of model.
void write_whisper_file(const Path& source, const Path& target, const Monitor& monitor);

}  // namespace ibid
