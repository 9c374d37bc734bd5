#include "base/process.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "server/serve.h"

namespace ibid::cli {
namespace {

// Where there is no browser, nothing happens, and the address has been printed.
void open_in_browser(const std::string& address) {
#ifdef __APPLE__
  constexpr const char* kOpener = "open";
#else
  constexpr const char* kOpener = "xdg-open";
#endif
  Child::start_detached({"/usr/bin/env", {kOpener, address}, current_variables()});
}

}  // namespace

int serve(const Call& call) {
  const Interrupt interrupt;
  const auto announce = [&](const std::string& address) {
    print(address);
    if (is_terminal(stderr)) tell("ibid is running at that address. Ctrl-C stops it.");
    if (!call.no_open) open_in_browser(address);
  };
  run_server(call.home, {call.vault, call.port}, announce, interrupt.token());
  return 0;
}

}  // namespace ibid::cli
