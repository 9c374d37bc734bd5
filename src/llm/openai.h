#pragma once

#include <memory>

#include "llm/connect.h"

namespace ibid {

// The adapter for OpenAI's Chat Completions and the servers that imitate it.
std::unique_ptr<ChatModel> connect_endpoint(const ModelChoice& choice, const ModelOptions& options,
                                            const std::stop_token& stop);

}  // namespace ibid
