#include "cli/interrupt.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/error.h"

namespace ibid::cli {
namespace {

// A handler may do little more than write, so a thread makes the request for it.
std::atomic<int> wake_descriptor = -1;

void on_signal(int) { [[maybe_unused]] const auto written = ::write(wake_descriptor, "!", 1); }

void handle_signals(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

Interrupt::Interrupt() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail_errno("create", "a pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  wake_ = Descriptor(ends[1]);
  wake_descriptor = ends[1];
  waiter_ = std::jthread([this, woken = Descriptor(ends[0])] {
    for (char byte = 0; read(woken.get(), &byte, 1) == 1;) source_.request_stop();
  });
  handle_signals(on_signal);
}

Interrupt::~Interrupt() {
  handle_signals(SIG_DFL);
  wake_ = Descriptor();
}

}  // namespace ibid::cli
