#include "app/app.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "mcp/setup.h"
#include "mcp/stdio.h"

namespace ibid::cli {
namespace {

void print_setup(const Call& call) {
  const auto setups = mcp::command_setups(App(call.home).vault_root(call.vault), call.allow_writes);
  std::vector<std::string> ids;
  for (const mcp::Setup& setup : setups) {
    ids.push_back(setup.id);
    if (call.text == setup.id) {
      tell(setup.place + ":");
      return print(setup.text);
    }
  }
  if (call.text != "all") fail(Fault::usage, "the clients are {}", join(ids, ", "));
  for (const mcp::Setup& setup : setups) {
    print(formatted("{}. {}:", setup.client, setup.place), Style::bold);
    print(setup.text + "\n");
  }
}

}  // namespace

int serve_mcp(const Call& call) {
  if (!call.text.empty()) {
    print_setup(call);
    return 0;
  }
  if (is_terminal(stdin))
    tell("Waiting for an MCP client. `ibid mcp --setup` shows how to add one.");
  const Interrupt interrupt;
  mcp::serve_stdio(call.home, call.vault, call.allow_writes, interrupt.token());
  return 0;
}

}  // namespace ibid::cli
