#pragma once

#include <optional>
#include <string_view>

#include "app/app.h"
#include "cli/commands.h"
#include "llm/model_library.h"

namespace ibid::cli {

int model_set(const Call& call);
int model_pin(const Call& call);
int model_unpin(const Call& call);

// `/model`: picks the one model that the words name or match, and else lists those that match.
std::optional<ModelInfo> pick_or_list(App& app, std::string_view words,
                                      const std::optional<ModelChoice>& answering);
// `/context`: how that turn's first request used the model's context.
void print_context(const TurnRecord& turn);

}  // namespace ibid::cli
