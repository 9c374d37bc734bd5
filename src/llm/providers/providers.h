#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "llm/connect.h"

// Models behind an HTTP API other than Ollama's own.
namespace ibid {

struct ProviderAccess {
  // openai, anthropic and gemini have protocols of their own. Any other speaks Chat Completions,
  // with the quirks that llm/providers/dialects.h lists under this id, if any.
  std::string provider;
  std::string url;  // With the version, as in .../v1 or .../v1beta.
  std::string key;
  std::string key_advice;  // What to do when the key is refused; by default, about IBID_API_KEY.
  bool local = false;      // Then ModelOptions::on_send is not called.
};

// The models that can write, from every page of the provider's list. It takes a valid key, so it
// also checks a connection. Throws Error, naming the cause and never the key.
std::vector<ModelFacts> list_models(const ProviderAccess& access, const std::stop_token& stop = {});

// With no name, the first model listed. What the model can do is asked when first needed, and
// remembered by the process. Sends no text of the user's.
std::unique_ptr<ChatModel> connect_provider(const ProviderAccess& access, const std::string& name,
                                            const ModelOptions& options,
                                            const std::stop_token& stop = {});

}  // namespace ibid
