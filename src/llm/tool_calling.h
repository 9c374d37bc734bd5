#pragma once

#include <memory>
#include <optional>

#include "llm/model.h"

namespace ibid {

// Whether the model can call tools: as its server says, or else by one tiny request. Nothing if
// the reply does not tell. A failure to reach it is thrown.
std::optional<bool> probe_tool_calling(ChatModel& model, const std::stop_token& stop);

// Among ChatRequest::expected_tools, it stands for a reply that calls none.
inline constexpr const char* kAnswer = "answer";

// Gives tools to a model that has no way to call them: they are described in the system message,
// and each reply is held to JSON that is one call or the answer. `model` must outlive the result.
std::unique_ptr<ChatModel> with_json_tools(ChatModel& model);

}  // namespace ibid
