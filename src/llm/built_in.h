#pragma once

#include <memory>
#include <string_view>

#include "llm/connect.h"

namespace ibid {

// A model of the library, answering on the runtime's engine.
std::unique_ptr<ChatModel> connect_built_in(std::string_view name, const ModelOptions& options,
                                            const Home& home);

}  // namespace ibid
