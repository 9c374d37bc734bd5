#include "llm/backlog_worker.h"

#include <cstdio>

#include "base/error.h"
#include "llm/runtime_client.h"

namespace ibid {
namespace {

// The request is removed before the work: one that arrives meanwhile is then kept, and a vault that
// crashes the runtime does not do so again by itself.
std::optional<Path> take_request(const Home& home) {
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(backlog_requests(home), gone)) {
    if (entry.path().has_extension()) continue;  // Still being written.
    const auto vault = read_file_if_present(entry.path());
    if (std::filesystem::remove(entry.path(), gone) && vault && !vault->empty()) return *vault;
  }
  return std::nullopt;
}

}  // namespace

void BacklogWorker::advance() {
  if (!done_) return;
  vault_ = take_request(home_);
  if (!vault_) return;
  done_ = false;
  thread_ = std::jthread([this, vault = *vault_](const std::stop_token& stop) {
    work(vault, stop);
    done_ = true;
  });
}

void BacklogWorker::work(const Path& vault, const std::stop_token& stop) {
  lower_thread_priority();
  try {
    Background background(home_);
    background.wait_for_turn(stop);
    callbacks_.work_off_backlog(vault, stop, [&] { background.wait_for_turn(stop); });
  } catch (const std::exception& error) {
    if (stop.stop_requested()) return;
    log_event(formatted("the backlog of {} failed: {}", vault.native(), error.what()));
  }
}

void log_event(std::string_view text) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  std::fputs(formatted("{:%FT%TZ} {}\n", now, text).c_str(), stderr);
}

}  // namespace ibid
