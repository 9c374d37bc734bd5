#pragma once

#include "base/json.h"

// A turn's `Details` (docs/api.md) in the terminal.
namespace ibid::cli {

// Those that are known before the answer, as messages: filters, the best quote and the like.
void show_early_details(const Json& details);

void show_card(const Json& card);
void show_connections(const Json& connections);

}  // namespace ibid::cli
