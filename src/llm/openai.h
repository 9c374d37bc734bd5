#pragma once

#include <memory>

#include "llm/connect.h"

namespace ibid {

// A bare address that speaks Chat Completions, with its key in IBID_API_KEY.
std::unique_ptr<ChatModel> connect_endpoint(const ModelChoice& choice, const ModelOptions& options,
                                            const std::stop_token& stop);

}  // namespace ibid
