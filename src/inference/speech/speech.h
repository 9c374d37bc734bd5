#pragma once

#include <string>
#include <string_view>

#include "base/home.h"
#include "base/progress.h"

// Speech to text on this machine, by whisper.cpp as a child process.
namespace ibid {

inline constexpr int kSpeechRate = 16'000;
inline constexpr int kLongestSpeechSeconds = 300;

// Where the model is, or will be. `name` is a Hugging Face name, or a whisper.cpp file's full path.
Path speech_model_file(const std::string& name, const Home& home);
// Downloads and converts it, unless it is there.
void install_speech_model(const std::string& name, const Home& home, const Monitor& monitor);

// `sound` is 16-bit little-endian samples of one channel, kSpeechRate a second. `language` is a
// tag such as "pt-BR", or "auto". Gives nothing for silence.
std::string transcribe(std::string_view sound, const Path& model, std::string_view language,
                       const std::stop_token& stop);

}  // namespace ibid
