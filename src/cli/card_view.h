#pragma once

#include "base/json.h"

// A task's steps and cards (docs/api-assistant.md) in the terminal, as messages.
namespace ibid::cli {

// One that is over: its arguments, the start of its result, and its time.
void show_call(const Json& call);
void show_waiting_card(const Json& card);

}  // namespace ibid::cli
