#include "chat/task_request.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "chat/prompt.h"

namespace ibid {
namespace {

// A model on this machine takes seconds to read a few thousand bytes.
constexpr std::size_t kMaxLocalResult = 6000;
constexpr std::size_t kMaxRemoteResult = 24'000;
constexpr std::size_t kLeastResult = 400;
constexpr std::size_t kStub = 100;
constexpr std::size_t kFraming = 24;
constexpr std::string_view kShortened = "\n(Shortened here for lack of room.)\n";

void shorten(std::string& text, std::size_t bytes) {
  if (text.size() <= bytes + kShortened.size()) return;
  text = formatted("{}{}", clip(text, bytes), kShortened);
}

std::size_t size_of(const Message& message) {
  std::size_t size = message.text.size() + message.reasoning.size() + kFraming;
  for (const ToolCall& call : message.tool_calls) {
    size += call.name.size() + call.arguments.size() + kFraming;
  }
  // The system message is plain English, which takes fewer tokens.
  return message.role == Role::system ? size / 2 : size;
}

}  // namespace

TaskRequest::TaskRequest(ChatRequest first, int context_tokens, bool is_local)
    : request_(std::move(first)),
      asked_at_(request_.messages.size() - 1),
      context_tokens_(context_tokens),
      is_local_(is_local) {}

std::size_t TaskRequest::room() const {
  const int tokens = context_tokens_ - request_.max_output_tokens - tokens_of(request_.tools);
  return std::max(tokens, 0) * kBytesPerToken;
}

std::size_t TaskRequest::excess() const {
  std::size_t size = 0;
  for (const Message& message : request_.messages) size += size_of(message);
  return size - std::min(size, room());
}

std::size_t TaskRequest::result_room() const {
  return std::clamp(room() / 2, kLeastResult, is_local_ ? kMaxLocalResult : kMaxRemoteResult);
}

ChatRequest TaskRequest::with_examples(std::span<const Message> examples) const {
  TaskRequest longer = *this;
  longer.request_.messages.insert_range(longer.request_.messages.begin() + 1, examples);
  return longer.excess() == 0 ? std::move(longer.request_) : ChatRequest(request_);
}

bool TaskRequest::fit() {
  std::vector<Message>& messages = request_.messages;
  // The first request was made to fit.
  if (asked_at_ + 1 == messages.size() || excess() == 0) return false;
  std::size_t newest = messages.size() - 1;
  while (newest > asked_at_ + 1 && messages[newest].role != Role::assistant) --newest;
  for (std::size_t i = asked_at_ + 1; i < newest && excess() > 0; ++i) {
    if (messages[i].role == Role::user) continue;
    shorten(messages[i].text, kStub);
    messages[i].reasoning.clear();
    for (ToolCall& call : messages[i].tool_calls) {
      if (call.arguments.size() > kLeastResult) call.arguments = R"({"shortened":true})";
    }
  }
  for (; asked_at_ > 1 && excess() > 0; asked_at_ -= 2, newest -= 2) {
    messages.erase(messages.begin() + 1, messages.begin() + 3);
  }
  // The excerpts stand before the request, which stays.
  std::string& asked = messages[asked_at_].text;
  const std::size_t last = std::min(asked.find("\n\nRequest: "), asked.find("\n\nQuestion: "));
  const std::size_t end =
      std::min({last, asked.find("\nThis note (open): "), asked.find("\nThese notes (selected):")});
  if (const std::size_t over = excess() + kShortened.size();
      excess() > 0 && end != std::string::npos) {
    std::string excerpts = asked.substr(0, end);
    shorten(excerpts, std::max(end - std::min(end, over), kStub));
    asked.replace(0, end, excerpts);
  }
  for (std::size_t i = newest + 1; i < messages.size() && excess() > 0; ++i) {
    if (messages[i].role != Role::tool) continue;
    const std::size_t size = messages[i].text.size();
    shorten(messages[i].text, std::max(size - std::min(size, excess() + kShortened.size()), kStub));
  }
  return true;
}

}  // namespace ibid
