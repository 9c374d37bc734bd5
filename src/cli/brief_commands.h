#pragma once

#include "cli/commands.h"

namespace ibid::cli {

int brief(const Call& call);
int changes(const Call& call);
int chips(const Call& call);

}  // namespace ibid::cli
