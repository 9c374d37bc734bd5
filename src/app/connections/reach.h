#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/app.h"
#include "llm/providers/providers.h"

// From a name to a model or a connection that can be called.
namespace ibid {

// As `connect`, and for saved connections too, with the model's own options. Refuses an Ollama that
// OLLAMA_HOST puts on another machine unless the setting remote-ollama is on.
std::unique_ptr<ChatModel> reach_model(App& app, const ModelChoice& choice,
                                       const ModelOptions& options,
                                       const std::stop_token& stop = {});

// With its key, which may mean asking the keyring; calls no server. Throws Fault::not_found, and
// Fault::unavailable if its key cannot be had or may not be sent.
ProviderAccess open_connection(App& app, std::string_view id, const std::stop_token& stop = {});

// From the choice and the settings alone, so it is quick and calls nothing. False is not the last
// word: only an Ollama can tell that a model with a plain name is backed by its cloud.
bool is_known_remote(App& app, const ModelChoice& choice);

// The search models on other machines that the vaults' settings choose, as @CONNECTION/MODEL.
std::vector<std::string> remote_search_models(App& app);

// Whether the Ollama that OLLAMA_HOST names may be asked anything, even for its list of models.
bool may_use_ollama(App& app);

}  // namespace ibid
