#pragma once

#include <span>

#include "base/json.h"
#include "grounding/answer.h"

// A turn's `Details` (docs/api.md) in the terminal.
namespace ibid::cli {

// Those that are known before the answer, as messages: filters, the best quote and the like.
void show_early_details(const Json& details);

// The rows, and the start of the note that the app would open. `sources` are the rows.
void show_card(const Json& card, std::span<const Source> sources);
void show_connections(const Json& connections);

}  // namespace ibid::cli
