// Anthropic's Messages API.
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "llm/providers/adapter.h"
#include "llm/providers/transcript.h"

namespace ibid {
namespace {

constexpr int kSmallestThinkingBudget = 1024;
constexpr std::array<std::string_view, 3> kAnthropicOptions{"output_config.format", "effort",
                                                            "cache_control"};

Json text_block(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

Json call_block(const ToolCall& call) {
  return {{"type", "tool_use"},
          {"id", call.id},
          {"name", call.name},
          {"input", arguments_object(call)}};
}

Json blocks_of(const Message& message) {
  if (Json replay = replay_of(message); !replay.empty()) return replay;
  Json blocks = Json::array();
  if (message.role == Role::tool) {
    blocks.push_back({{"type", "tool_result"},
                      {"tool_use_id", message.tool_call_id},
                      {"content", message.text}});
    return blocks;
  }
  for (const Image& image : message.images) {
    const Json source{
        {"type", "base64"}, {"media_type", image.media_type}, {"data", base64_of(image)}};
    blocks.push_back({{"type", "image"}, {"source", source}});
  }
  if (!trim(message.text).empty()) blocks.push_back(text_block(message.text));
  for (const ToolCall& call : message.tool_calls) blocks.push_back(call_block(call));
  return blocks;
}

// Results, and what the user adds after them, are one message.
Json anthropic_messages(const Outgoing& out) {
  Json list = Json::array();
  for (const Message& message : out.turns()) {
    const char* role = message.role == Role::assistant ? "assistant" : "user";
    if (list.empty() || list.back()["role"] != role) {
      list.push_back({{"role", role}, {"content", Json::array()}});
    }
    for (Json& block : blocks_of(message)) list.back()["content"].push_back(std::move(block));
  }
  return list;
}

// A budget is refused in the middle of calls that did not begin with thinking.
bool can_think_on(const Json& messages) {
  for (std::size_t at = messages.size() - 1; at >= 2; at -= 2) {
    if (text_in(messages[at]["content"].front(), "type") != "tool_result") break;
    if (text_in(messages[at - 1]["content"].front(), "type").ends_with("thinking")) return true;
  }
  return text_in(messages.back()["content"].front(), "type") != "tool_result";
}

void add_thinking(const Outgoing& out, Json& body) {
  if (out.effort == "none") {
    body["thinking"]["type"] = "disabled";
  } else if (out.effort == "on") {
    const int budget = std::min(reasoning_room(out.effort), out.request.max_output_tokens * 7 / 8);
    if (budget < kSmallestThinkingBudget || !can_think_on(body["messages"])) return;
    body["thinking"] = {{"type", "enabled"}, {"budget_tokens", budget}};
  } else if (!out.effort.empty()) {
    body["thinking"] = {{"type", "adaptive"}, {"display", "summarized"}};
    if (out.takes("effort")) body["output_config"]["effort"] = out.effort;
  }
}

// This version of the API refuses any temperature.
Json anthropic_body(const Outgoing& out) {
  const ChatRequest& request = out.request;
  Json body{{"model", out.model.name},
            {"max_tokens", request.max_output_tokens},
            {"stream", true},
            {"messages", anthropic_messages(out)}};
  if (!out.system().empty()) body["system"].push_back(text_block(out.system()));
  for (const ToolSpec& tool : request.tools) {
    body["tools"].push_back({{"name", tool.name},
                             {"description", tool.description},
                             {"input_schema", schema_of(tool)}});
  }
  if (out.takes("cache_control")) {
    if (body.contains("system")) body["system"][0]["cache_control"]["type"] = "ephemeral";
    // Writing to the cache costs extra, and only a task's next step sends the messages again.
    if (!request.tools.empty()) body["cache_control"]["type"] = "ephemeral";
  }
  add_thinking(out, body);
  if (!request.reply_schema.empty() && out.takes("output_config.format")) {
    body["output_config"]["format"] = {{"type", "json_schema"},
                                       {"schema", parse_json(request.reply_schema, "a schema")}};
  }
  return body;
}

class BlockReader {
 public:
  BlockReader(const Outgoing& out, const DeltaSink& on_delta) : out_(out), builder_(on_delta) {}

  bool take(const Json& event) {
    const std::string type = text_in(event, "type");
    if (type == "message_start") {
      count(member(member(event, "message"), "usage"));
    } else if (type == "content_block_start") {
      Block& block = blocks_[number_in(event, "index")];
      block.start = member(event, "content_block");
      add(block.start, block);
    } else if (type == "content_block_delta") {
      add(member(event, "delta"), blocks_[number_in(event, "index")]);
    } else if (type == "message_delta") {
      count(member(event, "usage"));
      reason_ = text_in(member(event, "delta"), "stop_reason");
    }
    return type != "message_stop";
  }

  Reply finish() {
    if (reason_ == "refusal" || reason_ == "schema_enforcement_failed") fail_ended(out_, reason_);
    std::vector<ToolCall> calls;
    Json replay = Json::array();
    for (const auto& [index, block] : blocks_) {
      const std::string type = text_in(block.start, "type");
      if (type == "tool_use") {
        calls.push_back({text_in(block.start, "id"), text_in(block.start, "name"), block.text});
        replay.push_back(call_block(calls.back()));
      } else if (type == "thinking" && !block.signature.empty()) {
        replay.push_back(
            {{"type", type}, {"thinking", block.text}, {"signature", block.signature}});
      } else if (type == "redacted_thinking") {
        replay.push_back(block.start);
      } else if (type == "text" && !trim(block.text).empty()) {
        replay.push_back(text_block(block.text));
      }
    }
    usage_.input_tokens += usage_.cache_read_tokens + usage_.cache_write_tokens;
    Reply reply{builder_.finish(std::move(calls)), usage_,
                reason_ == "max_tokens" || reason_ == "model_context_window_exceeded"};
    seal(reply.message, out_.author, std::move(replay), true);
    return reply;
  }

 private:
  struct Block {
    Json start;
    std::string text;  // Or the thinking, or a call's arguments.
    std::string signature;
  };

  void add(const Json& piece, Block& block) {
    const std::string text = text_in(piece, "text");
    const std::string thinking = text_in(piece, "thinking");
    builder_.add_answer(text);
    builder_.add_reasoning(thinking);
    block.text += text + thinking + text_in(piece, "partial_json");
    block.signature += text_in(piece, "signature");
  }

  // Each count is the total so far, and may be left out.
  void count(const Json& usage) {
    for (const auto& [name, total] :
         {std::pair{"input_tokens", &usage_.input_tokens},
          {"output_tokens", &usage_.output_tokens},
          {"cache_read_input_tokens", &usage_.cache_read_tokens},
          {"cache_creation_input_tokens", &usage_.cache_write_tokens}}) {
      if (member(usage, name).is_number()) *total = number_in(usage, name);
    }
  }

  const Outgoing& out_;
  ReplyBuilder builder_;
  std::map<std::int64_t, Block> blocks_;
  Usage usage_;
  std::string reason_;
};

Reply anthropic_exchange(const Outgoing& out, const Json& body, const DeltaSink& on_delta,
                         const std::stop_token& stop) {
  BlockReader reader(out, on_delta);
  if (!stream_json(out.server, "/messages", body, std::bind_front(&BlockReader::take, &reader),
                   on_delta, stop)) {
    fail_cut_off(out.server);
  }
  return reader.finish();
}

}  // namespace

const Adapter kAnthropicAdapter{anthropic_body, anthropic_exchange, kAnthropicOptions};

}  // namespace ibid
