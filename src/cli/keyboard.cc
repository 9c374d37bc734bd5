#include "cli/keyboard.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/text.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

constexpr int kMillisBetweenLooks = 25;

}  // namespace

bool has_keyboard() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

Typed typed_line(Clock::time_point deadline, const std::stop_token& stop) {
  while (!stop.stop_requested() && Clock::now() < deadline) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, kMillisBetweenLooks) <= 0 || stop.stop_requested()) continue;
    // A terminal gives one line for each read.
    std::array<char, 4096> bytes{};
    const auto count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return {Typed::Kind::ended};
    return {Typed::Kind::line, std::string(trim(std::string_view(bytes.data(), count)))};
  }
  return {Typed::Kind::nothing};
}

std::string read_secret(std::string_view prompt, const std::stop_token& stop) {
  termios usual{};
  const bool at_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
  if (at_terminal) {
    termios hidden = usual;
    hidden.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    write(stderr, prompt);
  }
  const Typed typed = typed_line(Clock::time_point::max(), stop);
  if (at_terminal) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    write(stderr, "\n");
  }
  check_stop(stop);
  return typed.line;
}

void discard_typed() { tcflush(STDIN_FILENO, TCIFLUSH); }

}  // namespace ibid::cli
