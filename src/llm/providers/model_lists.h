#pragma once

#include "llm/providers/providers.h"
#include "llm/wire.h"

namespace ibid {

Server server_for(const ProviderAccess& access);

// Remembered for a few minutes. If the provider does not answer, only the name is known.
ModelFacts facts_about(const ProviderAccess& access, const std::string& name,
                       const std::stop_token& stop);

// A model's name as part of a path.
std::string path_part(std::string_view name);

}  // namespace ibid
