#include "llm/engine_watch.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "llm/ollama.h"
#include "llm/runtime_client.h"

namespace ibid {
namespace {

constexpr Millis kGlance{250};
constexpr int kGlancesASample = 4;
// Hundredths of a second of CPU time in a sample. An idle server's housekeeping takes one or two.
constexpr std::int64_t kWorkingTicks = 4;

Path restart_file(const Home& home) { return home.runtime / "restart"; }

// A process may end at any moment, and another user's hides some of its files. Those in /proc have
// no size, so read_file would find them empty.
std::string text_or_nothing(const Path& path) {
  constexpr std::size_t kEnough = 1024;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text(kEnough, '\0');
  text.resize(std::max<ssize_t>(file ? read(file.get(), text.data(), text.size()) : 0, 0));
  return text;
}

std::int64_t number_at(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

struct Process {
  bool is_ollama;
  std::int64_t parent;
  std::int64_t ticks;
  bool waits_for_disk;
};

std::map<std::int64_t, Process> processes() {
  std::map<std::int64_t, Process> all;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", unknown)) {
    const std::int64_t id = number_at(entry.path().filename().native());
    const std::string stat = id == 0 ? "" : text_or_nothing(entry.path() / "stat");
    const std::size_t name_end = stat.rfind(") ");
    if (name_end == std::string::npos) continue;
    const auto fields = split(std::string_view(stat).substr(name_end + 2), ' ');
    if (fields.size() < 13) continue;
    all[id] = {stat.contains("(ollama)"), number_at(fields[1]),
               number_at(fields[11]) + number_at(fields[12]), fields[0] == "D"};
  }
  return all;
}

// What an engine's processes have done since they started.
struct Effort {
  std::int64_t ticks = 0;
  std::int64_t bytes_read = 0;
  bool waits_for_disk = false;
  bool is_seen = false;

  bool rests_since(const Effort& before) const {
    return is_seen && !waits_for_disk && bytes_read == before.bytes_read &&
           std::abs(ticks - before.ticks) < kWorkingTicks;
  }
};

// Of what the runtime has started, or with none, of every Ollama and what it has started.
Effort effort_of(std::optional<int> runtime) {
  constexpr std::string_view kBytesRead = "read_bytes: ";
  constexpr int kDeepest = 4;
  const auto all = processes();
  const auto belongs = [&](const Process* process) {
    for (int depth = 0; depth < kDeepest; ++depth) {
      if (runtime ? process->parent == *runtime : process->is_ollama) return true;
      const auto parent = all.find(process->parent);
      if (parent == all.end()) break;
      process = &parent->second;
    }
    return false;
  };
  Effort effort;
  for (const auto& [id, process] : all) {
    if (!belongs(&process)) continue;
    effort.is_seen = true;
    effort.ticks += process.ticks;
    effort.waits_for_disk = effort.waits_for_disk || process.waits_for_disk;
    const std::string io = text_or_nothing(formatted("/proc/{}/io", id));
    if (const std::size_t at = io.find(kBytesRead); at != std::string::npos) {
      effort.bytes_read += number_at(std::string_view(io).substr(at + kBytesRead.size()));
    }
  }
  return effort;
}

class WatchedModel final : public ChatModel {
 public:
  WatchedModel(std::unique_ptr<ChatModel> model, ModelChoice choice, Home home, EngineWatch watch)
      : model_(std::move(model)),
        choice_(std::move(choice)),
        home_(std::move(home)),
        watch_(std::move(watch)) {}

  std::string name() const override { return model_->name(); }
  bool is_local() const override { return true; }
  int context_tokens() const override { return model_->context_tokens(); }
  std::optional<bool> calls_tools() const override { return model_->calls_tools(); }
  ModelFacts facts() const override { return model_->facts(); }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    bool has_written = false;
    const auto pass_on = [&](const Delta& delta) {
      heard_ = true;
      has_written = has_written || delta.kind == Delta::Kind::text;
      on_delta(delta);
    };
    for (;;) {
      std::stop_source attempt;
      const std::stop_callback stop_too(stop, [&] { attempt.request_stop(); });
      try {
        const std::jthread watcher([&](const std::stop_token& over) { watch(over, attempt); });
        return model_->stream(request, pass_on, attempt.get_token());
      } catch (const Error&) {
        if (stop.stop_requested() || !attempt.stop_requested()) throw;
      }
      on_delta({Delta::Kind::status, "Restarting the engine"});
      restart(stop);
      if (has_written) {
        fail(Fault::unavailable,
             "the engine was restarted in the middle of this answer; ask again");
      }
    }
  }

 private:
  bool is_built_in() const { return choice_.provider == ModelChoice::Provider::built_in; }

  Effort effort() const {
    if (!is_built_in()) return effort_of(std::nullopt);
    const auto runtime = runtime_process(home_);
    return runtime ? effort_of(runtime) : Effort();
  }

  // Stops the attempt if a restart is wanted.
  void watch(const std::stop_token& over, std::stop_source& attempt) {
    std::optional<std::string> last_request;  // Set while it is stalled.
    try {
      Effort before;
      auto last_sign = Clock::now();
      for (int glance = 1;; ++glance) {
        pause_for(kGlance, over);
        if (last_request && text_or_nothing(restart_file(home_)) != *last_request) break;
        if (glance % kGlancesASample != 0) continue;
        const Effort now = heard_.exchange(false) ? Effort() : effort();
        if (!now.rests_since(std::exchange(before, now))) last_sign = Clock::now();
        const bool stalled = Clock::now() - last_sign >= watch_.patience;
        if (stalled == last_request.has_value()) continue;
        last_request = stalled ? std::optional(text_or_nothing(restart_file(home_))) : std::nullopt;
        watch_.on_change(stalled);
      }
      attempt.request_stop();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the reply is over.
    }
    if (last_request) watch_.on_change(false);
  }

  // The user's own Ollama is not ours to end, but unloading its model ends the part that hangs.
  void restart(const std::stop_token& stop) const {
    if (is_built_in()) return restart_engine(home_, stop);
    try {
      fetch_json({.url = choice_.url.empty() ? ollama_url() : choice_.url}, "/api/generate",
                 json_text({{"model", choice_.name}, {"keep_alive", 0}}), stop);
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      fail(Fault::unavailable, "Ollama did not unload the model; quit Ollama and start it again");
    }
  }

  const std::unique_ptr<ChatModel> model_;
  const ModelChoice choice_;
  const Home home_;
  const EngineWatch watch_;
  std::atomic<bool> heard_ = false;
};

}  // namespace

std::unique_ptr<ChatModel> with_engine_watch(std::unique_ptr<ChatModel> model,
                                             const ModelChoice& choice, const Home& home,
                                             EngineWatch watch) {
  using enum ModelChoice::Provider;
  if (!model->is_local() || (choice.provider != built_in && choice.provider != ollama))
    return model;
  return std::make_unique<WatchedModel>(std::move(model), choice, home, std::move(watch));
}

void request_restart(const Home& home) {
  make_private_folder(home.runtime);
  replace_file(restart_file(home), random_id());
}

}  // namespace ibid
