#pragma once

#include "cli/commands.h"

namespace ibid::cli {

int graph(const Call& call);
int timeline(const Call& call);
int related(const Call& call);

}  // namespace ibid::cli
