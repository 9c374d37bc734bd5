#pragma once

#include "base/json.h"
#include "llm/model.h"

namespace ibid::cli {

// Under an answer: what went off this machine for it, and what that cost. Nothing if nothing did.
void show_sent(const Json& details, const Usage& usage);

}  // namespace ibid::cli
