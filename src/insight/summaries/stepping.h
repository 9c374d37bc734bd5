#pragma once

#include <functional>

#include "llm/model.h"

namespace ibid {

// A local model for background work, which gives the engine up within moments of a stop.
//
// An Ollama cannot be interrupted while it reads a prompt: giving up then keeps it busy, or ends
// the built-in engine and unloads the model. So the last message is sent as it grows, each time for
// one token of reply. Each step costs only what is new, and a stop waits for no more than that
// step.
class SteppingModel final : public ChatModel {
 public:
  // `is_awaited` tells whether a question waits for the engine, which must then not be ended.
  SteppingModel(ChatModel& model, std::function<bool()> is_awaited)
      : model_(model), is_awaited_(std::move(is_awaited)) {}

  std::string name() const override { return model_.name(); }
  bool is_local() const override { return model_.is_local(); }
  int context_tokens() const override { return model_.context_tokens(); }
  std::optional<bool> calls_tools() const override { return model_.calls_tools(); }
  ModelFacts facts() const override { return model_.facts(); }

  Reply stream(const ChatRequest& request, const std::function<void(const Delta&)>& on_delta,
               const std::stop_token& stop) override;

 private:
  ChatModel& model_;
  std::function<bool()> is_awaited_;
};

}  // namespace ibid
