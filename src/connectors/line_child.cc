#include "connectors/line_child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/home.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::array kHarmlessVariables = {"HOME",  "LANG", "LC_ALL", "LOGNAME", "PATH",
                                           "SHELL", "TERM", "TMPDIR", "TZ",      "USER"};
// The shell only changes the folder and searches PATH; it does not read the command's words.
constexpr const char* kLauncher = R"(cd "$0" || exit
command -v "$1" >/dev/null && exec "$@"
echo "the program $1 was not found" >&2; exit 127)";
constexpr std::size_t kKeptErrorBytes = 4000;
constexpr std::size_t kShownErrorBytes = 400;

}  // namespace

LineChild::LineChild(const std::vector<std::string>& words, const Path& folder,
                     Variables variables) {
  Command command{"/bin/sh", {"-c", kLauncher, folder}, std::move(variables)};
  command.arguments.append_range(words);
  for (const char* name : kHarmlessVariables) {
    if (auto value = environment(name)) command.variables.try_emplace(name, *std::move(value));
  }
  // Unlike a pipe, a socket can be written to without the risk of a signal.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail_errno("create", "a socket");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  input_ = Descriptor(ends[0]);
  const Descriptor its_input(ends[1]);
  process_.emplace(command, Streams{its_input.get(), output_.writing.get(), errors_.writing.get()});
  output_.writing = Descriptor();
  errors_.writing = Descriptor();
  listener_ = std::jthread(std::bind_front(&LineChild::keep_last_words, this));
}

LineChild::~LineChild() {
  input_ = Descriptor();
  wait_for_end();
}

bool LineChild::send(const Json& message, const std::stop_token& stop) {
  // Half a line may have gone.
  is_broken_ = is_broken_ || !mcp::send_line(input_, message, stop);
  return !is_broken_;
}

std::optional<Json> LineChild::receive(const std::stop_token& stop) {
  const auto line = lines_.next(stop);
  if (!line) return std::nullopt;
  return std::optional<Json>(std::in_place, mcp::message_from(*line));
}

// Kept in memory alone, since it may hold secrets.
void LineChild::keep_last_words(const std::stop_token& stop) {
  std::array<char, kKeptErrorBytes> bytes{};
  try {
    while (true) {
      mcp::await(errors_.reading.get(), POLLIN, stop);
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

std::optional<int> LineChild::wait_for_end() {
  const auto limit = Clock::now() + kTimeToLeave;
  while (!(process_->exit_status() && is_silent_) && Clock::now() < limit) {
    std::this_thread::sleep_for(Millis(5));
  }
  return process_->exit_status();
}

std::string LineChild::how_it_ended(const std::function<std::string(std::string)>& blanked) {
  is_broken_ = true;
  const auto status = wait_for_end();
  const std::scoped_lock lock(mutex_);
  std::string words = collapse_spaces(blanked(last_words_));
  if (words.size() > kShownErrorBytes) {
    words.replace(0, clip(words, words.size() - kShownErrorBytes).size(), "…");
  }
  return formatted("{}{}{}", status ? formatted("ended with status {}", *status) : "hung up",
                   words.empty() ? "" : ": ", words);
}

}  // namespace ibid
