#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/home.h"
#include "base/process.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"
#include "connectors/transport.h"

namespace ibid::mcp {
namespace {

constexpr std::array kHarmlessVariables = {"HOME",  "LANG", "LC_ALL", "LOGNAME", "PATH",
                                           "SHELL", "TERM", "TMPDIR", "TZ",      "USER"};
// The shell only changes the folder and searches PATH; it does not read the command's words.
constexpr const char* kLauncher = R"(cd "$0" || exit
command -v "$1" >/dev/null && exec "$@"
echo "the program $1 was not found" >&2; exit 127)";
constexpr std::size_t kKeptErrorBytes = 4000;
constexpr std::size_t kShownErrorBytes = 400;
constexpr Millis kTimeToLeave(500);

Command command_for(const ServerSpec& spec) {
  Command command{"/bin/sh", {"-c", kLauncher, spec.folder}};
  command.arguments.append_range(spec.command);
  for (const char* name : kHarmlessVariables) {
    if (auto value = environment(name)) command.variables[name] = *std::move(value);
  }
  for (const std::string& name : spec.variables) command.variables[name] = secret(spec, name);
  return command;
}

class CommandTransport final : public Transport {
 public:
  explicit CommandTransport(const ServerSpec& spec) : spec_(spec) {
    // Unlike a pipe, a socket can be written to without the risk of a signal.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail_errno("create", "a socket");
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    input_ = Descriptor(ends[0]);
    const Descriptor its_input(ends[1]);
    process_.emplace(command_for(spec),
                     Streams{its_input.get(), output_.writing.get(), errors_.writing.get()});
    output_.writing = Descriptor();
    errors_.writing = Descriptor();
    listener_ = std::jthread(std::bind_front(&CommandTransport::keep_last_words, this));
  }

  ~CommandTransport() override {
    input_ = Descriptor();
    wait_for_end();
  }

  Json exchange(const Json& request, const std::vector<std::string>&,
                const std::stop_token& stop) override {
    notify(request, stop);
    while (const auto line = lines_.next(stop)) {
      // Careless servers log here too.
      const Json message = message_from(*line);
      if (is_reply_to(request, message)) return message;
      if (const Json answer = answer_to_server(message); !answer.is_null()) notify(answer, stop);
    }
    fail_ended();
  }

  void notify(const Json& message, const std::stop_token& stop) override {
    if (send_line(input_, message, stop)) return;
    is_broken_ = true;  // Half a line may have gone.
    check_stop(stop);
    fail_ended();
  }

  void abandon(const Json& request) override {
    const Deadline deadline(kTimeToLeave, {});
    is_broken_ = is_broken_ || !send_line(input_, cancellation_of(request), deadline.token());
  }

  bool is_alive() override { return !is_broken_ && !process_->exit_status(); }

 private:
  // Kept in memory alone, since it may hold secrets.
  void keep_last_words(const std::stop_token& stop) {
    std::array<char, kKeptErrorBytes> bytes{};
    try {
      while (true) {
        await(errors_.reading.get(), POLLIN, stop);
        const ssize_t count = read(errors_.reading.get(), bytes.data(), bytes.size());
        const std::scoped_lock lock(mutex_);
        if (count <= 0) break;
        last_words_.append(bytes.data(), static_cast<std::size_t>(count));
        if (last_words_.size() > kKeptErrorBytes) {
          last_words_.erase(0, last_words_.size() - kKeptErrorBytes);
        }
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it was stopped.
    }
    is_silent_ = true;
  }

  std::optional<int> wait_for_end() {
    const auto limit = Clock::now() + kTimeToLeave;
    while (!(process_->exit_status() && is_silent_) && Clock::now() < limit) {
      std::this_thread::sleep_for(Millis(5));
    }
    return process_->exit_status();
  }

  [[noreturn]] void fail_ended() {
    is_broken_ = true;
    const auto status = wait_for_end();
    const std::scoped_lock lock(mutex_);
    std::string words = collapse_spaces(without_secrets(spec_, last_words_));
    if (words.size() > kShownErrorBytes) {
      words.replace(0, clip(words, words.size() - kShownErrorBytes).size(), "…");
    }
    fail(Fault::unavailable, "the MCP server {} {}{}{}", spec_.name,
         status ? formatted("ended with status {}", *status) : "hung up", words.empty() ? "" : ": ",
         words);
  }

  const ServerSpec spec_;
  Descriptor input_;
  Pipe output_;
  Pipe errors_;
  LineReader lines_{output_.reading.get()};
  std::optional<ProcessGroup> process_;
  bool is_broken_ = false;
  std::atomic<bool> is_silent_ = false;
  std::mutex mutex_;
  std::string last_words_;
  std::jthread listener_;
};

}  // namespace

std::unique_ptr<Transport> start_command(const ServerSpec& spec) {
  return std::make_unique<CommandTransport>(spec);
}

}  // namespace ibid::mcp
