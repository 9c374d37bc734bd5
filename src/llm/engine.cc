#include "llm/engine.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "llm/runtime.h"

namespace ibid {
namespace {

constexpr std::chrono::seconds kStartLimit{30};
constexpr std::uintmax_t kMaxLogBytes = 1'000'000;

Command engine_command(const Path& models, const Path& folder) {
  const auto program = engine_program();
  if (!program) {
    fail(Fault::not_found, "the built-in engine is missing; put `ollama` in {}, or reinstall ibid",
         executable_path().parent_path().native());
  }
  make_private_folder(models);
  make_private_folder(folder);
  Variables variables{
      {"HOME", folder},
      {"OLLAMA_HOST", "127.0.0.1:0"},
      {"OLLAMA_MODELS", models},
      {"OLLAMA_NO_CLOUD", "1"},
      // Blobs that no model names may be another engine's download.
      {"OLLAMA_NOPRUNE", "1"},
      {"OLLAMA_MAX_LOADED_MODELS", "1"},
      {"OLLAMA_NUM_PARALLEL", "1"},
  };
  for (const auto& [name, value] : current_variables()) {
    if (!name.starts_with("OLLAMA_") && !name.starts_with("IBID_") && name != "HF_TOKEN") {
      variables.emplace(name, value);
    }
  }
  return {*program, {"serve"}, variables, engine_log(folder)};
}

}  // namespace

Engine::Engine(const Path& models, const Path& folder, const std::stop_token& stop)
    : models_(models),
      log_start_(bound_log(engine_log(folder))),
      processes_(engine_command(models, folder)) {
  // The system picks the port, so that no other program can take it first; the engine logs it.
  constexpr std::string_view kAnnouncement = "Listening on ";
  const auto deadline = Clock::now() + kStartLimit;
  while (is_running() && Clock::now() < deadline) {
    const std::string log = read_file(engine_log(folder));
    if (const auto at = log.find(kAnnouncement, log_start_); at != std::string::npos) {
      const std::size_t start = at + kAnnouncement.size();
      if (const auto end = log.find(' ', start); end != std::string::npos) {
        url_ = "http://" + log.substr(start, end - start);
        return;
      }
    }
    pause_for(Millis(5), stop);
  }
  fail(Fault::unavailable, "the built-in engine did not start; its log is {}",
       engine_log(folder).native());
}

Path engine_log(const Path& folder) { return folder / "engine.log"; }

std::size_t bound_log(const Path& log) {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(log, missing);
  if (missing) return 0;
  return size > kMaxLogBytes && truncate(log.c_str(), 0) == 0 ? 0 : size;
}

std::optional<Path> engine_program() { return bundled_program("ollama"); }

}  // namespace ibid
