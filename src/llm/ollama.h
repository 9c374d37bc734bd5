#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "llm/connect.h"
#include "llm/wire.h"

// The adapter for Ollama's own API, which serves the user's Ollama and the built-in engine.
namespace ibid {

struct OllamaTarget {
  Server server;
  std::string model;
  int context_tokens = 0;              // Another value would load the model again.
  std::chrono::seconds keep_alive{0};  // Negative: for ever.
  // If not, the system message is sent at the start of the first question.
  bool takes_system_message = true;
  std::string effort;  // A level of reasoning that the model has; empty for none.
};

Reply stream_ollama(const OllamaTarget& target, const ChatRequest& request,
                    const DeltaSink& on_delta, const std::stop_token& stop);

std::unique_ptr<ChatModel> connect_ollama(const ModelChoice& choice, const ModelOptions& options,
                                          const std::stop_token& stop);

// The address in OLLAMA_HOST, completed as Ollama completes it.
std::string ollama_url();
bool ollama_is_on_this_machine();

// Ollama drops the system message, without a word, for a prompt template that has no place for it.
bool template_takes_system_message(std::string_view prompt_template);

bool has_cloud_tag(std::string_view model);
// For a model reached through an OpenAI-compatible base, which may be the user's Ollama.
bool is_ollama_cloud_model(const std::string& base_url, std::string_view model);

// Ollama's names match in any letter case, with or without ":latest".
bool same_model_name(std::string_view a, std::string_view b);
std::string_view without_latest(std::string_view name);

}  // namespace ibid
