#pragma once

#include "cli/commands.h"

namespace ibid::cli {

// `call.text` is the query, and `call.mode` is "csv" or empty. With no query, runs the pinned ones.
int query(const Call& call);

}  // namespace ibid::cli
