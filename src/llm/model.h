#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

enum class Role { system, user, assistant, tool };

struct ToolCall {
  std::string id;
  std::string name;
  std::string arguments;  // JSON text as the model wrote it, which may not parse.
  std::string signature;  // Opaque; some providers want it back.
};

struct Image {
  std::string media_type;  // PNG, JPEG, GIF or WebP.
  std::string bytes;
};

// One entry of the neutral transcript, which each adapter translates as it sends.
struct Message {
  Role role = Role::user;
  std::string text;
  std::string reasoning;             // The assistant's, sent back where a provider wants it.
  std::vector<ToolCall> tool_calls;  // The assistant's.
  std::string tool_call_id;          // The call that a tool message answers.
  std::string signature;             // The assistant's. Opaque; some providers want it back.
  std::vector<Image> images;         // The user's.
};

struct ToolSpec {
  std::string name;
  std::string description;
  std::string schema;  // JSON Schema text.
};

struct ChatRequest {
  std::vector<Message> messages;
  std::vector<ToolSpec> tools;
  int max_output_tokens = 1024;
  std::optional<double> temperature;
  std::string reply_schema;  // JSON Schema text, to which the reply is held.
  // If there are any, the reply should call one of these. Only some models can be made to.
  std::vector<std::string> expected_tools;
};

struct Delta {
  enum class Kind {
    status,     // What is being waited for, such as "Loading the model".
    text,       // More of the answer.
    reasoning,  // More of the reasoning.
    rethink,    // All text so far turned out to be reasoning; the answer starts again.
  };
  Kind kind;
  std::string_view text;
};

struct Usage {
  int input_tokens = 0;   // With those read from, and written to, the provider's cache.
  int output_tokens = 0;  // With the reasoning.
  int cache_read_tokens = 0;
  int cache_write_tokens = 0;
  std::optional<double> dollars;  // If the provider says what the request cost.
};

struct Reply {
  Message message;
  Usage usage;
  bool cut_short = false;  // It reached max_output_tokens or the end of the context.
};

// Dollars for a million tokens.
struct Prices {
  double input = 0;
  double output = 0;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
};

// What a model's provider says about it. What it does not say is zero, empty or nothing.
struct ModelFacts {
  std::string name;   // As requests give it.
  std::string label;  // For people.
  int context_tokens = 0;
  int max_output_tokens = 0;
  std::optional<bool> tools;
  std::optional<bool> images;
  std::optional<bool> reasons;
  std::vector<std::string> efforts;  // The levels of reasoning that it has, lowest first.
  std::optional<Prices> prices;
};

// A model that writes. One call at a time.
class ChatModel {
 public:
  virtual ~ChatModel() = default;

  virtual std::string name() const = 0;
  // False if messages leave this machine, which a loopback address does not rule out.
  virtual bool is_local() const = 0;
  // How many tokens a request and its reply may hold together.
  virtual int context_tokens() const = 0;
  // Nothing if its server does not say.
  virtual std::optional<bool> calls_tools() const { return std::nullopt; }
  virtual ModelFacts facts() const { return {.name = name(), .tools = calls_tools()}; }

  // Calls `on_delta` on this thread as the reply arrives. Throws Error, with Fault::cancelled
  // after a stop. A prompt that does not fit is refused with Fault::limit, never cut.
  virtual Reply stream(const ChatRequest& request,
                       const std::function<void(const Delta&)>& on_delta,
                       const std::stop_token& stop) = 0;
};

}  // namespace ibid
