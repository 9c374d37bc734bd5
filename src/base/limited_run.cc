#include "base/limited_run.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

// posix_spawn cannot set limits, so a shell sets them and then becomes the program.
Command under_limits(Command command, const Limits& limits) {
#ifdef __SANITIZE_ADDRESS__
  const std::string memory = "unlimited";  // The sanitizer reserves terabytes.
#else
  const std::string memory = std::to_string(limits.memory / 1024);
#endif
  const std::string script = R"(ulimit -c 0; ulimit -d "$0" 2>/dev/null; exec "$@")";
  command.arguments.insert(command.arguments.begin(), {"-c", script, memory, command.program});
  command.program = "/bin/sh";
  return command;
}

std::string last_line(std::string_view text) {
  constexpr std::size_t kLongest = 300;
  text = trim(text);
  return std::string(clip(text.substr(text.rfind('\n') + 1), kLongest));
}

// Appends what the pipe has. At its end, the pipe is no longer polled.
void drain(pollfd& pipe, std::string& text) {
  if (pipe.revents == 0) return;
  std::array<char, 65536> bytes;
  const ssize_t count = read(pipe.fd, bytes.data(), bytes.size());
  if (count > 0) text.append(bytes.data(), count);
  if (count == 0 || (count < 0 && errno != EINTR)) pipe.fd = -1;
}

}  // namespace

Descriptor file_holding(std::string_view bytes) {
  std::error_code unknown;
  std::string name = std::filesystem::temp_directory_path(unknown) / "ibid-XXXXXX";
  if (unknown) fail(Fault::io, "cannot find the temporary folder: {}", unknown.message());
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (!file) fail_errno("create", name);
  unlink(name.c_str());
  write_all(file, bytes, name);
  return file;
}

RunResult run_limited(Command command, const Descriptor& input, const Limits& limits,
                      const std::stop_token& stop) {
  constexpr int kPollMillis = 20;
  constexpr int kLowestPriority = 19;
  constexpr std::size_t kComplaintsKept = 4096;
  Pipe output;
  Pipe errors;
  lseek(input.get(), 0, SEEK_SET);
  ProcessGroup child(under_limits(std::move(command), limits),
                     {input.get(), output.writing.get(), errors.writing.get()});
  output.writing = Descriptor();
  errors.writing = Descriptor();
  if (limits.low_priority) setpriority(PRIO_PROCESS, child.pid(), kLowestPriority);

  RunResult outcome;
  std::string complaints;
  std::array<pollfd, 2> pipes = {
      {{output.reading.get(), POLLIN, 0}, {errors.reading.get(), POLLIN, 0}}};
  for (const auto deadline = Clock::now() + limits.time;;) {
    const auto status = child.exit_status();
    const bool closed = pipes[0].fd < 0 && pipes[1].fd < 0;
    const int ready = poll(pipes.data(), pipes.size(), status ? 0 : closed ? 1 : kPollMillis);
    if (ready > 0) {
      drain(pipes[0], outcome.output);
      drain(pipes[1], complaints);
    } else if (ready == 0 && status) {
      outcome.status = *status;
      break;
    }
    check_stop(stop);
    if (complaints.size() > kComplaintsKept) {
      complaints.erase(0, complaints.size() - kComplaintsKept);
    }
    if (outcome.output.size() > limits.output) fail(Fault::limit, "it holds too much to read");
    if (Clock::now() > deadline) {
      fail(Fault::timeout, "reading it took more than {} seconds", limits.time.count() / 1000);
    }
  }
  if (outcome.status > 128) {
    fail(Fault::damaged, "reading it crashed, or took more than {} of memory",
         size_text(limits.memory));
  }
  outcome.complaint = last_line(complaints);
  return outcome;
}

}  // namespace ibid
