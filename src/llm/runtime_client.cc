#include "llm/runtime_client.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "base/process.h"
#include "llm/model_store.h"
#include "llm/runtime.h"

namespace ibid {
namespace {

constexpr std::chrono::seconds kPatience{20};
constexpr const char* kRuntimeMark = "IBID_IS_RUNTIME";

[[noreturn]] void fail_runtime(const Home& home, std::string_view what) {
  fail(Fault::unavailable, "the background process {}; its log is {}", what,
       runtime_log(home).native());
}

// Harmless when there is one already: the newcomer sees that and leaves.
Child start_runtime(const Home& home) {
  // A program that ignores the arguments would otherwise start itself without end.
  if (environment(kRuntimeMark)) fail_runtime(home, "cannot start another");
  make_private_folder(home.runtime);
  Variables variables = current_variables();
  variables.erase("IBID_API_KEY");
  variables[kRuntimeMark] = "1";
  variables["IBID_MODELS"] = home.models;
  variables["IBID_OFFLINE"] = home.offline ? "1" : "0";
  if (const Path root = home.runtime.parent_path(); Home::under(root).data == home.data) {
    variables["IBID_HOME"] = root;
  }
  return Child::start_detached(
      {executable_path(), {"runtime", "run"}, variables, runtime_log(home)});
}

Channel reach_runtime(const Home& home, const std::stop_token& stop) {
  std::optional<Child> started;
  for (const auto deadline = Clock::now() + kPatience; Clock::now() < deadline;) {
    if (auto channel = Channel::open(runtime_socket(home))) return std::move(*channel);
    // A clean exit means that it left the work to a runtime which has ended since.
    if (!started || started->exit_status() == 0) started.emplace(start_runtime(home));
    if (started->exit_status() > 0) break;
    pause_for(Millis(5), stop);
  }
  fail_runtime(home, "did not start");
}

}  // namespace

EngineLease::EngineLease(const Home& home, const std::string& model, const ModelOptions& options,
                         const DeltaSink& on_wait, const std::stop_token& stop) {
  const auto deadline = Clock::now() + options.timeout + kPatience;
  // A runtime that was just leaving hangs up; the next one takes the request.
  for (int attempt = 0; attempt < 3; ++attempt) {
    channel_ = reach_runtime(home, stop);
    channel_->send(
        {"lease", ModelStore(home).folder(), model, std::to_string(options.keep_loaded.count())});
    while (const auto reply = channel_->receive(deadline, stop)) {
      if (reply->size() == 3 && reply->front() == "granted") {
        url_ = (*reply)[1];
        if (reply->back() == "cold") on_wait({Delta::Kind::status, "Loading the model"});
        return;
      }
      if (reply->size() == 2) throw Error(Fault::unavailable, reply->back());
      on_wait({Delta::Kind::status, "Waiting for another question to finish"});
    }
    if (!channel_->is_closed()) {
      fail(Fault::timeout,
           "the model is still busy with another question; end that one, or run "
           "`ibid runtime stop`");
    }
  }
  fail_runtime(home, "keeps ending");
}

void EngineLease::prompt_was_read() {
  if (!std::exchange(read_, true)) channel_->send({"read"});
}

void EngineLease::check_not_revoked() {
  const auto message = channel_->try_receive();
  if (message && !message->empty()) throw Error(Fault::unavailable, message->back());
}

void request_backlog(const Home& home, const Path& vault) {
  const std::string path = std::filesystem::absolute(vault);
  const Path request = backlog_requests(home) / content_hash(path);
  make_private_folder(request.parent_path());
  // Not replace_file: a request need not outlive a power cut, and a sync would be felt.
  std::string draft = request.native() + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) fail_errno("write", draft);
  write_all(file, path, draft);
  if (std::rename(draft.c_str(), request.c_str()) != 0) fail_errno("write", request.native());
  if (!Channel::open(runtime_socket(home))) start_runtime(home);
}

std::optional<RuntimeStatus> runtime_status(const Home& home) {
  auto channel = Channel::open(runtime_socket(home));
  if (!channel) return std::nullopt;
  channel->send({"status"});
  const auto reply = channel->receive(Clock::now() + std::chrono::seconds(5));
  if (!reply && channel->is_closed()) return std::nullopt;
  if (!reply || reply->size() < 5) fail_runtime(home, "does not answer");
  RuntimeStatus status{.pid = std::stoi((*reply)[0]),
                       .model = (*reply)[1],
                       .unloads_in = std::chrono::seconds(std::stoll((*reply)[2])),
                       .answering = (*reply)[3] == "1"};
  if (!(*reply)[4].empty()) {
    status.backlog = (*reply)[4];
    status.paused = Background(home).pause();
  }
  return status;
}

std::optional<int> runtime_process(const Home& home) {
  return Channel::open(runtime_socket(home)).and_then(&Channel::peer_process);
}

void restart_engine(const Home& home, const std::stop_token& stop) {
  auto channel = Channel::open(runtime_socket(home));
  if (!channel) return;
  channel->send({"restart"});
  channel->send({"status"});
  if (!channel->receive(Clock::now() + kPatience, stop) && !channel->is_closed()) {
    fail_runtime(home, "does not answer");
  }
}

bool stop_runtime(const Home& home) {
  auto channel = Channel::open(runtime_socket(home));
  if (!channel) return false;
  channel->send({"stop"});
  channel->receive(Clock::now() + kPatience);
  if (!channel->is_closed()) fail_runtime(home, "does not stop");
  return true;
}

Path runtime_log(const Home& home) { return home.runtime / "runtime.log"; }

}  // namespace ibid
