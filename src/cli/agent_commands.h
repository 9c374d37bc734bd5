#pragma once

#include "cli/commands.h"

// `ibid agent ...`. Call::text is the agent's name.
namespace ibid::cli {

int agent_list(const Call& call);
int agent_enable(const Call& call);
int agent_disable(const Call& call);
int agent_program(const Call& call);
int agent_check(const Call& call);

}  // namespace ibid::cli
