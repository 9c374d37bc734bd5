#pragma once

#include "cli/commands.h"

namespace ibid::cli {

// Lists the topics or, if `text` names one, its notes.
int topics(const Call& call);

}  // namespace ibid::cli
