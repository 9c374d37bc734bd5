#include "cli/commands.h"
#include "cli/interrupt.h"
#include "mcp/stdio.h"

namespace ibid::cli {

int serve_mcp(const Call& call) {
  const Interrupt interrupt;
  mcp::serve_stdio(call.home, call.vault, call.allow_writes, interrupt.token());
  return 0;
}

}  // namespace ibid::cli
