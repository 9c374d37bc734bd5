// OpenAI's Chat Completions, as the servers that imitate it speak it.
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"
#include "llm/providers/adapter.h"
#include "llm/providers/transcript.h"

namespace ibid {
namespace {

constexpr double kTicksPerDollar = 1e10;
constexpr std::array<std::string_view, 9> kCompletionsOptions{
    "max_completion_tokens", "stream_options", "response_format",      "temperature", "effort",
    "prompt_cache_key",      "cache_control",  "chat_template_kwargs", "reasoning"};

// Puts tool calls together from their fragments.
class CallCollector {
 public:
  void add(const Json& fragment) {
    const Json& function = member(fragment, "function");
    const std::string id = text_in(fragment, "id");
    const std::string name = text_in(function, "name");
    const std::int64_t index = number_in(fragment, "index");
    if (!latest_.contains(index) || starts_another(calls_[latest_[index]], id, name)) {
      latest_[index] = calls_.size();
      calls_.emplace_back();
    }
    ToolCall& call = calls_[latest_[index]];
    if (call.id.empty()) call.id = id;
    if (call.name.empty()) call.name = name;
    call.arguments += arguments_text(function);
    if (const Json& extra = member(fragment, "extra_content"); !extra.is_null()) {
      call.signature = json_text(extra);
    }
  }

  std::vector<ToolCall> take() { return std::move(calls_); }

 private:
  // Some servers give every call the index 0, and some of those give no id.
  static bool starts_another(const ToolCall& call, const std::string& id, const std::string& name) {
    if (name.empty() || call.name.empty()) return false;
    return (!id.empty() && id != call.id) || name != call.name ||
           (id.empty() && Json::accept(call.arguments));
  }

  std::vector<ToolCall> calls_;
  std::map<std::int64_t, std::size_t> latest_;
};

// Content is a string, or a list of parts of which some hold reasoning.
void add_content(const Json& content, ReplyBuilder& builder) {
  if (content.is_string()) return builder.add_content(content.get<std::string>());
  for (const Json& part : content) {
    for (const Json& thought : member(part, "thinking")) {
      builder.add_reasoning(text_in(thought, "text"));
    }
    builder.add_content(text_in(part, "text"));
  }
}

// Signed reasoning streams in fragments but is wanted back in whole blocks.
void add_detail(const Json& fragment, Json& details) {
  const auto continues = [&](const Json& last) {
    return fragment.is_object() && text_in(fragment, "type") == "reasoning.text" &&
           text_in(last, "type") == "reasoning.text" && text_in(last, "signature").empty() &&
           member(last, "index") == member(fragment, "index");
  };
  if (details.empty() || !continues(details.back())) return details.push_back(fragment);
  Json& block = details.back();
  const std::string text = text_in(block, "text") + text_in(fragment, "text");
  block.update(fragment);
  block["text"] = text;
}

Json text_part(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

void add_earlier_reasoning(const Outgoing& out, const Message& message, Json& json) {
  using enum Dialect::Replay;
  const Json replay = replay_of(message);
  if (!member(replay, "details").empty()) json["reasoning_details"] = replay["details"];
  // Providers want the text only while tools are in play.
  if (out.request.tools.empty() || !out.takes("reasoning")) return;
  if (out.dialect.replay == every_turn) json["reasoning_content"] = message.reasoning;
  if (message.reasoning.empty()) return;
  if (out.dialect.replay == field) json[text_in(replay, "field")] = message.reasoning;
  if (out.dialect.replay == chunks) {
    const Json thought{{"type", "thinking"},
                       {"thinking", Json::array({text_part(message.reasoning)})}};
    json["content"] = Json::array({thought});
    if (!message.text.empty()) json["content"].push_back(text_part(message.text));
  }
}

Json completions_message(const Outgoing& out, const Message& message) {
  Json json{{"role", role_name(message.role)}, {"content", message.text}};
  if (message.role == Role::tool) json["tool_call_id"] = message.tool_call_id;
  if (message.role == Role::assistant) add_earlier_reasoning(out, message, json);
  if (!message.images.empty()) {
    json["content"] = message.text.empty() ? Json::array() : Json::array({text_part(message.text)});
    for (const Image& image : message.images) {
      json["content"].push_back({{"type", "image_url"}, {"image_url", {{"url", data_url(image)}}}});
    }
  }
  for (const ToolCall& call : message.tool_calls) {
    const Json function{{"name", call.name}, {"arguments", json_text(arguments_object(call))}};
    Json entry{{"id", call.id}, {"type", "function"}, {"function", function}};
    if (!call.signature.empty()) {
      entry["extra_content"] = parse_json(call.signature, "a saved signature");
    }
    json["tool_calls"].push_back(std::move(entry));
  }
  return json;
}

void add_effort(const Outgoing& out, Json& body) {
  using enum Dialect::Effort;
  if (out.effort.empty() || !out.takes("effort")) return;
  const bool on = out.effort != "none";
  const Dialect::Effort form = out.dialect.effort;
  if (form == field || (form == switched && on)) body["reasoning_effort"] = out.effort;
  if (form == switched) body["thinking"]["type"] = on ? "enabled" : "disabled";
  if (form == object) body["reasoning"]["effort"] = out.effort;
  if (form == templated && out.takes("chat_template_kwargs")) {
    body["chat_template_kwargs"]["enable_thinking"] = on;
  }
}

Json completions_body(const Outgoing& out) {
  const ChatRequest& request = out.request;
  const Dialect& dialect = out.dialect;
  Json body{{"model", out.model.name}, {"messages", Json::array()}, {"stream", true}};
  Role before = Role::system;
  for (const Message& message : request.messages) {
    // Some providers and templates refuse a user's message straight after a tool's.
    if (std::exchange(before, message.role) == Role::tool && message.role == Role::user) {
      body["messages"].push_back(completions_message(out, {Role::assistant, "I have the result."}));
    }
    body["messages"].push_back(completions_message(out, message));
  }
  // A refusal names the newer field, whether to ask for it or because it does not know it.
  const bool newer = (dialect.limit_field != "max_tokens") == out.takes("max_completion_tokens");
  body[newer ? "max_completion_tokens" : "max_tokens"] = request.max_output_tokens;
  if (dialect.takes_stream_options && out.takes("stream_options")) {
    body["stream_options"]["include_usage"] = true;
  }
  if (request.temperature && out.takes("temperature")) body["temperature"] = *request.temperature;
  if (!request.tools.empty()) body["tools"] = tools_json(request.tools);
  if (!request.reply_schema.empty() && out.takes("response_format")) {
    body["response_format"]["type"] = dialect.takes_schema ? "json_schema" : "json_object";
    if (dialect.takes_schema) {
      body["response_format"]["json_schema"] = {
          {"name", "reply"}, {"schema", parse_json(request.reply_schema, "a schema")}};
    }
  }
  add_effort(out, body);
  if (dialect.caching == Dialect::Caching::by_key && out.takes("prompt_cache_key")) {
    body["prompt_cache_key"] = out.cache_key();
  }
  if (dialect.caching == Dialect::Caching::marked_for_claude && !request.tools.empty() &&
      out.model.name.contains("anthropic/") && out.takes("cache_control")) {
    body["cache_control"]["type"] = "ephemeral";
  }
  return body;
}

Usage completions_usage(const Json& counts) {
  Usage usage;
  usage.input_tokens = number_in(counts, "prompt_tokens");
  // Some count the reasoning only in the total.
  usage.output_tokens = std::max(number_in(counts, "completion_tokens"),
                                 number_in(counts, "total_tokens") - usage.input_tokens);
  const Json& details = member(counts, "prompt_tokens_details");
  usage.cache_read_tokens =
      std::max(number_in(details, "cached_tokens"), number_in(counts, "prompt_cache_hit_tokens"));
  usage.cache_write_tokens = number_in(details, "cache_write_tokens");
  if (const Json& cost = member(counts, "cost"); cost.is_number())
    usage.dollars = cost.get<double>();
  if (const Json& ticks = member(counts, "cost_in_usd_ticks"); ticks.is_number()) {
    usage.dollars = ticks.get<double>() / kTicksPerDollar;
  }
  return usage;
}

Reply completions_exchange(const Outgoing& out, const Json& body, const DeltaSink& on_delta,
                           const std::stop_token& stop) {
  ReplyBuilder builder(on_delta);
  CallCollector calls;
  Json replay{{"field", "reasoning_content"}, {"details", Json::array()}};
  Usage usage;
  std::string finish_reason;
  const auto on_event = [&](const Json& event) {
    if (const Json& counts = member(event, "usage"); counts.is_object())
      usage = completions_usage(counts);
    const Json& choices = member(event, "choices");
    if (choices.empty()) return true;
    const Json& choice = choices.front();
    if (!member(choice, "error").is_null()) fail_reported(out.server, choice);
    const bool whole = !choice.contains("delta") && choice.contains("message");
    const Json& delta = member(choice, whole ? "message" : "delta");
    // Some servers send the same text under both names.
    for (const char* field : {"reasoning_content", "reasoning"}) {
      if (const std::string text = text_in(delta, field); !text.empty()) {
        replay["field"] = field;
        builder.add_reasoning(text);
        break;
      }
    }
    add_content(member(delta, "content"), builder);
    builder.add_content(text_in(delta, "refusal"));
    for (const Json& fragment : member(delta, "tool_calls")) calls.add(fragment);
    for (const Json& fragment : member(delta, "reasoning_details"))
      add_detail(fragment, replay["details"]);
    if (auto reason = text_in(choice, "finish_reason"); !reason.empty()) {
      finish_reason = std::move(reason);
    }
    return !whole;
  };
  const bool ended = stream_json(out.server, "/chat/completions", body, on_event, on_delta, stop);
  if ((!ended && finish_reason.empty()) || finish_reason == "error" ||
      finish_reason == "insufficient_system_resource") {
    fail_cut_off(out.server);
  }
  if (finish_reason == "content_filter") fail_ended(out, finish_reason);
  Reply reply{builder.finish(calls.take()), usage, finish_reason.ends_with("length")};
  seal(reply.message, out.author, std::move(replay), false);
  return reply;
}

}  // namespace

const Adapter kCompletionsAdapter{completions_body, completions_exchange, kCompletionsOptions};

}  // namespace ibid
