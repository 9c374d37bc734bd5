#include <functional>

#include "app/vaults/open_vault.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "llm/runtime.h"

namespace ibid::cli {

int runtime_run(const Call& call) {
  const Interrupt interrupt;
  run_runtime(call.home, {.work_off_backlog = std::bind_front(work_off_backlog, call.home)},
              interrupt.token());
  return 0;
}

int runtime_stop(const Call& call) {
  tell(stop_runtime(call.home) ? "Stopped the background process."
                               : "No background process is running.");
  return 0;
}

}  // namespace ibid::cli
