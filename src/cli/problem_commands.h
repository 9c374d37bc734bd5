#pragma once

#include "cli/commands.h"

namespace ibid::cli {

int problems(const Call& call);
int settle(const Call& call);

}  // namespace ibid::cli
