#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "llm/model.h"
#include "llm/providers/dialects.h"

// What each provider's entry for a model says about it.
namespace ibid {

// Nothing for a model that cannot write answers, such as one for embeddings or speech.
std::optional<ModelFacts> read_card(const Dialect& dialect, const Json& card);
// What is known without an entry.
ModelFacts facts_by_name(const Dialect& dialect, const std::string& name);
// From llama-server's /props.
void add_settings(const Dialect& dialect, const Json& settings, ModelFacts& facts);

}  // namespace ibid
