#pragma once

#include "app/app.h"

// Whether a model can call tools. What is found out is remembered for a week.
namespace ibid {

// As `GET /api/model/tools` gives it.
Json remembered_tool_support(App& app, const std::optional<ModelChoice>& choice);
// Read, or Notes only for a model that is known not to.
Mode default_mode(App& app, const std::optional<ModelChoice>& choice);

// Probes the model if that is due, or `again`. A failure to reach it is thrown, and not remembered.
bool calls_tools(App& app, const ModelChoice& choice, ChatModel& model, bool again,
                 const std::stop_token& stop);

}  // namespace ibid
