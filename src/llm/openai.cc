#include "llm/openai.h"

#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/ollama.h"
#include "llm/wire.h"

namespace ibid {
namespace {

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

// Some providers and templates refuse a user's message straight after a tool's, or after another.
std::vector<Message> taking_turns(const std::vector<Message>& messages) {
  std::vector<Message> all;
  for (const Message& message : messages) {
    const Role before = all.empty() ? Role::system : all.back().role;
    if (message.role == Role::user && before == Role::user) {
      all.back().text += "\n\n" + message.text;
      continue;
    }
    if (message.role == Role::user && before == Role::tool) {
      all.push_back({Role::assistant, "I have the result."});
    }
    all.push_back(message);
  }
  return all;
}

class EndpointModel final : public ChatModel {
 public:
  EndpointModel(Server server, std::string name, int context_tokens, bool local)
      : server_(std::move(server)),
        name_(std::move(name)),
        context_tokens_(context_tokens),
        local_(local) {}

  std::string name() const override { return name_; }
  bool is_local() const override { return local_; }
  int context_tokens() const override { return context_tokens_; }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    while (true) {
      try {
        return exchange(body_for(request), on_delta, stop);
      } catch (const Error& error) {
        if (error.fault() != Fault::usage || !adapt_to(error.what())) throw;
      }
    }
  }

 private:
  // Servers differ in the fields that they accept, and name the one that they refuse.
  bool adapt_to(std::string_view refusal) {
    const auto drop = [&](std::string_view field, bool& sent) {
      return refusal.contains(field) && std::exchange(sent, false);
    };
    return drop("max_completion_tokens", takes_max_tokens_) ||
           drop("stream_options", takes_stream_options_) ||
           drop("response_format", takes_schema_) || drop("temperature", takes_temperature_) ||
           drop(reasoning_field_, takes_reasoning_);
  }

  Json message_json(const Message& message, bool with_reasoning) const {
    Json json{{"role", role_name(message.role)}, {"content", message.text}};
    if (message.role == Role::tool) json["tool_call_id"] = message.tool_call_id;
    if (with_reasoning && !message.reasoning.empty()) json[reasoning_field_] = message.reasoning;
    if (!message.signature.empty()) {
      json["reasoning_details"] = parse_json(message.signature, "a saved signature");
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

  Json body_for(const ChatRequest& request) const {
    Json body{{"model", name_}, {"messages", Json::array()}, {"stream", true}};
    // Providers want earlier reasoning only while tools are in play.
    const bool with_reasoning = takes_reasoning_ && !request.tools.empty();
    for (const Message& message : taking_turns(request.messages)) {
      body["messages"].push_back(message_json(message, with_reasoning));
    }
    body[takes_max_tokens_ ? "max_tokens" : "max_completion_tokens"] = request.max_output_tokens;
    if (takes_stream_options_) body["stream_options"]["include_usage"] = true;
    if (takes_temperature_ && request.temperature) body["temperature"] = *request.temperature;
    if (!request.tools.empty()) body["tools"] = tools_json(request.tools);
    if (takes_schema_ && !request.reply_schema.empty()) {
      const Json format{{"name", "reply"},
                        {"schema", parse_json(request.reply_schema, "a schema")}};
      body["response_format"] = {{"type", "json_schema"}, {"json_schema", format}};
    }
    return body;
  }

  void add_reasoning(const Json& delta, ReplyBuilder& builder) {
    // Some servers send the same text under both names.
    for (const char* field : {"reasoning_content", "reasoning"}) {
      if (const std::string text = text_in(delta, field); !text.empty()) {
        reasoning_field_ = field;
        return builder.add_reasoning(text);
      }
    }
  }

  Reply exchange(const Json& body, const DeltaSink& on_delta, const std::stop_token& stop) {
    ReplyBuilder builder(on_delta);
    CallCollector calls;
    Json details = Json::array();
    Usage usage;
    std::string finish_reason;
    const auto on_event = [&](const Json& event) {
      if (const Json& counts = member(event, "usage"); counts.is_object()) {
        usage.input_tokens = number_in(counts, "prompt_tokens");
        usage.output_tokens = number_in(counts, "completion_tokens");
      }
      const Json& choices = member(event, "choices");
      if (choices.empty()) return true;
      const Json& choice = choices.front();
      const bool whole = !choice.contains("delta") && choice.contains("message");
      const Json& delta = member(choice, whole ? "message" : "delta");
      add_reasoning(delta, builder);
      add_content(member(delta, "content"), builder);
      builder.add_content(text_in(delta, "refusal"));
      for (const Json& fragment : member(delta, "tool_calls")) calls.add(fragment);
      for (const Json& fragment : member(delta, "reasoning_details")) add_detail(fragment, details);
      if (auto reason = text_in(choice, "finish_reason"); !reason.empty()) {
        finish_reason = std::move(reason);
      }
      return !whole;
    };
    const bool ended = stream_json(server_, "/chat/completions", body, on_event, on_delta, stop);
    if ((!ended && finish_reason.empty()) || finish_reason == "error") fail_cut_off(server_);
    if (finish_reason == "content_filter") {
      fail(Fault::unavailable, "the content filter of {} ended the reply; choose another model",
           server_.url);
    }
    Reply reply{builder.finish(calls.take()), usage, finish_reason.ends_with("length")};
    if (!details.empty()) reply.message.signature = json_text(details);
    return reply;
  }

  Server server_;
  std::string name_;
  int context_tokens_;
  bool local_;
  std::string reasoning_field_ = "reasoning_content";
  bool takes_max_tokens_ = true;
  bool takes_stream_options_ = true;
  bool takes_temperature_ = true;
  bool takes_reasoning_ = true;
  bool takes_schema_ = true;
};

}  // namespace

std::unique_ptr<ChatModel> connect_endpoint(const ModelChoice& choice, const ModelOptions& options,
                                            const std::stop_token& stop) {
  Server server{.url = choice.url,
                .key = std::string(trim(environment("IBID_API_KEY").value_or(""))),
                .advice = "check that the server is running at that address"};
  std::string name = choice.name;
  if (name.empty()) {
    const Json listing = fetch_json(server, "/models", "", stop);
    const Json& models = member(listing, "data");
    if (!models.empty()) name = text_in(models.front(), "id");
    if (name.empty())
      fail(Fault::not_found, "{} lists no model; name one with --model", server.url);
  }
  const bool local = is_loopback(server.url) && !is_ollama_cloud_model(server.url, name);
  server.timeout = options.timeout;
  return std::make_unique<EndpointModel>(server, name, options.context_tokens, local);
}

}  // namespace ibid
