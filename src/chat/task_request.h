#pragma once

#include "llm/model.h"

namespace ibid {

// The request of a task as it grows, kept within the model's context.
class TaskRequest {
 public:
  // Its last message is the user's request.
  TaskRequest(ChatRequest first, int context_tokens, bool is_local);

  ChatRequest& request() { return request_; }
  void add(Message message) { request_.messages.push_back(std::move(message)); }

  // Bytes that one result should keep within.
  std::size_t result_room() const;
  // Shortens older results, then leaves out earlier turns, then shortens the first excerpts, and
  // last the newest results. The model reads where. Returns whether anything had to go.
  bool fit();
  // With these after the system message, if they have room.
  ChatRequest with_examples(std::span<const Message> examples) const;

 private:
  std::size_t room() const;
  std::size_t excess() const;

  ChatRequest request_;
  std::size_t asked_at_;
  const int context_tokens_;
  const bool is_local_;
};

}  // namespace ibid
