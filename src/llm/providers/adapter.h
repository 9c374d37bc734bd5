#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "llm/providers/dialects.h"
#include "llm/wire.h"

// A protocol only translates. Retries, repairs, limits and costs are common to all: providers.cc.
namespace ibid {

// One request, ready to be translated.
struct Outgoing {
  const Dialect& dialect;
  const Server& server;
  const ModelFacts& model;
  std::string author;   // For `seal`.
  ChatRequest request;  // Its transcript is repaired, and its limit has room for reasoning.
  std::string effort;   // One of the model's, or empty.
  // Those of the protocol's optional fields that this server has refused.
  const std::set<std::string_view>& refused;

  bool takes(std::string_view field) const { return !refused.contains(field); }
  // Empty if there is none.
  std::string system() const;
  // The messages after it.
  std::span<const Message> turns() const;
  // The same for requests that start alike, and says nothing about who sends them.
  std::string cache_key() const;
};

struct Adapter {
  Json (*body)(const Outgoing&);
  Reply (*exchange)(const Outgoing&, const Json& body, const DeltaSink&, const std::stop_token&);
  // Servers differ in the fields that they accept, and name the one that they refuse.
  std::span<const std::string_view> optional_fields;
};

extern const Adapter kCompletionsAdapter;
extern const Adapter kResponsesAdapter;
extern const Adapter kAnthropicAdapter;
extern const Adapter kGeminiAdapter;

// The provider ended the reply for a reason of its own, such as a content filter.
[[noreturn]] void fail_ended(const Outgoing& outgoing, std::string_view reason);

// The tokens that a model may spend on reasoning at this level, besides its answer.
int reasoning_room(std::string_view effort);

}  // namespace ibid
