#include "inference/speech/speech.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include "base/error.h"
#include "base/limited_run.h"
#include "base/text.h"
#include "inference/hub.h"
#include "inference/speech/whisper_file.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

using Samples = std::span<const std::int16_t>;

// Whisper invents words for silence, so it hears only from the first sound to the last.
Samples without_silence(Samples samples) {
  constexpr int kQuiet = 300;  // About -40 dB.
  constexpr std::ptrdiff_t kMargin = kSpeechRate / 4;
  const auto is_sound = [](std::int16_t sample) { return std::abs(sample) > kQuiet; };
  const auto first = std::ranges::find_if(samples, is_sound);
  if (first == samples.end()) return {};
  const auto last = std::ranges::find_last_if(samples, is_sound).begin();
  return {first - std::min(kMargin, first - samples.begin()),
          last + std::min(kMargin, samples.end() - last)};
}

std::string wave_file(Samples samples) {
  const auto size = static_cast<std::uint32_t>(samples.size_bytes());
  const struct {
    char riff[4] = {'R', 'I', 'F', 'F'};
    std::uint32_t rest;
    char kind[8] = {'W', 'A', 'V', 'E', 'f', 'm', 't', ' '};
    std::uint32_t format_size = 16;
    std::uint16_t pcm = 1, channels = 1;
    std::uint32_t rate = kSpeechRate, bytes_a_second = kSpeechRate * 2;
    std::uint16_t frame_bytes = 2, bits = 16;
    char data[4] = {'d', 'a', 't', 'a'};
    std::uint32_t data_size;
  } header{.rest = size + 36, .data_size = size};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header)
      .append(reinterpret_cast<const char*>(samples.data()), size);
}

// The encoder's cost follows its window, which is 30 s unless it is told to be shorter. One that
// fits too tightly makes the model repeat itself.
std::size_t window_for(Samples samples) {
  constexpr std::size_t kFramesASecond = 50;
  constexpr std::size_t kSlack = 192;
  constexpr std::size_t kShortest = 384;
  constexpr std::size_t kWhole = 1500;
  return std::clamp(samples.size() * kFramesASecond / kSpeechRate + kSlack, kShortest, kWhole);
}

// One line, without such remarks as "[BLANK_AUDIO]".
std::string spoken_words(std::string_view output) {
  std::string words;
  bool in_remark = false;
  for (const char byte : output) {
    const bool was_in_remark = std::exchange(in_remark, byte == '[' || (in_remark && byte != ']'));
    if (!in_remark && !was_in_remark) words += byte;
  }
  return collapse_spaces(words);
}

}  // namespace

Path speech_model_file(const std::string& name, const Home& home) {
  if (Path(name).is_absolute()) return name;
  if (!is_hub_name(name)) {
    fail(Fault::usage, "dictation-model is a Hugging Face name, or the full path of a file");
  }
  return home.models / "speech" / name / "model.bin";
}

void install_speech_model(const std::string& name, const Home& home, const Monitor& monitor) {
  const Path file = speech_model_file(name, home);
  if (fs::exists(file)) return;
  if (file == name) fail(Fault::not_found, "there is no speech model at {}", name);
  make_private_folder(file.parent_path());
  const FileLock lock = FileLock::take(file.parent_path() / "lock", monitor.stop);
  if (fs::exists(file)) return;
  HubRepository repository = list_repository(name, home, monitor.stop);
  std::erase_if(repository.files,
                [](const HubFile& one) { return !std::ranges::contains(kWhisperFiles, one.path); });
  if (repository.files.size() < kWhisperFiles.size()) {
    fail(Fault::usage, "{} is not a Whisper model in safetensors", name);
  }
  const Path source = file.parent_path() / "download";
  fetch_files(repository, source, "Downloading the speech model", home, monitor);
  write_whisper_file(source, file, monitor);
  fs::remove_all(source);
}

std::string transcribe(std::string_view sound, const Path& model, std::string_view language,
                       const std::stop_token& stop) {
  constexpr unsigned kMostThreads = 8;
  constexpr Limits kLimits{.time = std::chrono::minutes(30), .memory = 16'000'000'000};
  if (sound.size() % 2 != 0) fail(Fault::usage, "the sound must be 16-bit samples");
  if (sound.size() / 2 > std::size_t{kLongestSpeechSeconds} * kSpeechRate) {
    fail(Fault::limit, "dictate at most {} minutes at a time", kLongestSpeechSeconds / 60);
  }
  std::vector<std::int16_t> all(sound.size() / 2);
  std::ranges::copy(sound, reinterpret_cast<char*>(all.data()));
  const Samples samples = without_silence(all);
  if (samples.empty()) return {};

  const auto program = bundled_program("../speech/bin/whisper-cli");
  if (!program) fail(Fault::unavailable, "dictation needs whisper.cpp, which is not installed");
  const std::string code = ascii_lower(language.substr(0, language.find_first_of("-_")));
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads);
  const RunResult result =
      run_limited({.program = *program,
                   .arguments = {"--model",         model,
                                 "--language",      code,
                                 "--audio-ctx",     std::to_string(window_for(samples)),
                                 "--threads",       std::to_string(threads),
                                 "--beam-size",     "1",
                                 "--best-of",       "1",
                                 "--no-flash-attn", "--suppress-nst",
                                 "--no-prints",     "--output-txt",
                                 "--output-file",   "-",
                                 "--file",          "-"},
                   .variables = {{"GGML_NO_BACKTRACE", "1"}},
                   // It loads any library of a fitting name that it finds in its working folder.
                   .folder = program->parent_path()},
                  file_holding(wave_file(samples)), kLimits, stop);
  // For a language that it does not know, it prints its usage and reports success.
  if (result.output.empty() && result.complaint.contains("--")) {
    fail(Fault::usage, "dictation does not know the language \"{}\"; set dictation-language", code);
  }
  if (result.status != 0) fail(Fault::damaged, "dictation failed: {}", result.complaint);
  return spoken_words(result.output);
}

}  // namespace ibid
