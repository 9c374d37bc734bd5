// OpenAI's Responses API.
#include <nlohmann/json.hpp>

#include "llm/providers/adapter.h"
#include "llm/providers/transcript.h"

namespace ibid {
namespace {

constexpr int kFewestOutputTokens = 16;
// Summaries of reasoning are refused to an organisation that is not verified.
constexpr std::array<std::string_view, 6> kResponsesOptions{
    "summar", "effort", "temperature", "prompt_cache_key", "text.format", "Encrypted content"};

Json call_item(const ToolCall& call) {
  return {{"type", "function_call"},
          {"call_id", call.id},
          {"name", call.name},
          {"arguments", json_text(arguments_object(call))}};
}

void add_items(const Message& message, Json& input) {
  if (const Json replay = replay_of(message); !replay.empty()) {
    input.insert(input.end(), replay.begin(), replay.end());
  } else if (message.role == Role::tool) {
    input.push_back({{"type", "function_call_output"},
                     {"call_id", message.tool_call_id},
                     {"output", message.text}});
  } else if (message.images.empty()) {
    if (!message.text.empty()) {
      input.push_back({{"role", role_name(message.role)}, {"content", message.text}});
    }
    for (const ToolCall& call : message.tool_calls) input.push_back(call_item(call));
  } else {
    Json parts = Json::array();
    for (const Image& image : message.images) {
      parts.push_back(
          {{"type", "input_image"}, {"image_url", data_url(image)}, {"detail", "auto"}});
    }
    if (!message.text.empty()) parts.push_back({{"type", "input_text"}, {"text", message.text}});
    input.push_back({{"role", "user"}, {"content", std::move(parts)}});
  }
}

Json responses_body(const Outgoing& out) {
  const ChatRequest& request = out.request;
  // Unless told not to, OpenAI keeps every request and reply.
  Json body{
      {"model", out.model.name}, {"store", false}, {"stream", true}, {"input", Json::array()}};
  if (!out.system().empty()) body["instructions"] = out.system();
  for (const Message& message : out.turns()) add_items(message, body["input"]);
  body["max_output_tokens"] = std::max(request.max_output_tokens, kFewestOutputTokens);
  if (out.takes("prompt_cache_key")) body["prompt_cache_key"] = out.cache_key();
  if (out.model.reasons == true) {
    if (out.takes("Encrypted content")) body["include"].push_back("reasoning.encrypted_content");
    if (out.takes("summar")) body["reasoning"]["summary"] = "auto";
    if (out.takes("effort") && !out.effort.empty()) body["reasoning"]["effort"] = out.effort;
  } else if (request.temperature && out.takes("temperature")) {
    body["temperature"] = *request.temperature;
  }
  for (const ToolSpec& tool : request.tools) {
    // Strict tools, the default here, could have no optional arguments.
    body["tools"].push_back({{"type", "function"},
                             {"name", tool.name},
                             {"description", tool.description},
                             {"parameters", schema_of(tool)},
                             {"strict", false}});
  }
  if (!request.reply_schema.empty() && out.takes("text.format")) {
    body["text"]["format"] = {{"type", "json_schema"},
                              {"name", "reply"},
                              {"schema", parse_json(request.reply_schema, "a schema")},
                              {"strict", false}};
  }
  return body;
}

class ResponseReader {
 public:
  ResponseReader(const Outgoing& out, const DeltaSink& on_delta) : out_(out), builder_(on_delta) {}

  bool take(const Json& event) {
    const std::string type = text_in(event, "type");
    if (type == "response.output_text.delta" || type == "response.refusal.delta") {
      add_text(text_in(event, "delta"));
    } else if (type == "response.reasoning_summary_text.delta" ||
               type == "response.reasoning_text.delta") {
      builder_.add_reasoning(text_in(event, "delta"));
    } else if (type == "response.reasoning_summary_text.done") {
      builder_.add_reasoning("\n\n");
    } else if (type == "response.output_item.done") {
      add_item(member(event, "item"));
    } else if (type == "response.failed") {
      fail_reported(out_.server, member(event, "response"));
    } else if (type == "response.completed" || type == "response.incomplete") {
      end(member(event, "response"));
    }
    return !ended_;
  }

  Reply finish() {
    if (!ended_) fail_cut_off(out_.server);
    reply_.message = builder_.finish(std::move(calls_));
    // Reasoning is refused without the item that it led to.
    while (!items_.empty() && text_in(items_.back(), "type") == "reasoning") {
      items_.erase(items_.size() - 1);
    }
    seal(reply_.message, out_.author, std::move(items_), true);
    return std::move(reply_);
  }

 private:
  void add_text(const std::string& piece) {
    if (said_before_ && text_.empty() && !piece.empty()) builder_.add_answer("\n\n");
    builder_.add_answer(piece);
    text_ += piece;
  }

  // Items go back without their ids, by which OpenAI would look for what it has not stored.
  void add_item(const Json& item) {
    const std::string type = text_in(item, "type");
    if (type == "function_call") {
      calls_.push_back({text_in(item, "call_id"), text_in(item, "name"), arguments_text(item)});
      items_.push_back(call_item(calls_.back()));
    } else if (type == "message" && !text_.empty()) {
      said_before_ = true;
      items_.push_back({{"role", "assistant"}, {"content", std::exchange(text_, {})}});
      if (const Json& phase = member(item, "phase"); phase.is_string())
        items_.back()["phase"] = phase;
    } else if (type == "reasoning" && !text_in(item, "encrypted_content").empty()) {
      items_.push_back({{"type", type},
                        {"id", text_in(item, "id")},
                        {"summary", member(item, "summary")},
                        {"encrypted_content", text_in(item, "encrypted_content")}});
    }
  }

  void end(const Json& response) {
    ended_ = true;
    add_item({{"type", "message"}});  // One that was cut short.
    const std::string reason = text_in(member(response, "incomplete_details"), "reason");
    reply_.cut_short = reason == "max_output_tokens";
    if (!reason.empty() && !reply_.cut_short) fail_ended(out_, reason);
    const Json& usage = member(response, "usage");
    reply_.usage.input_tokens = number_in(usage, "input_tokens");
    reply_.usage.output_tokens = number_in(usage, "output_tokens");
    const Json& details = member(usage, "input_tokens_details");
    reply_.usage.cache_read_tokens = number_in(details, "cached_tokens");
    reply_.usage.cache_write_tokens = number_in(details, "cache_write_tokens");
  }

  const Outgoing& out_;
  ReplyBuilder builder_;
  Reply reply_;
  std::vector<ToolCall> calls_;
  Json items_ = Json::array();
  std::string text_;  // Of the message that is arriving.
  bool said_before_ = false;
  bool ended_ = false;
};

Reply responses_exchange(const Outgoing& out, const Json& body, const DeltaSink& on_delta,
                         const std::stop_token& stop) {
  ResponseReader reader(out, on_delta);
  stream_json(out.server, "/responses", body, std::bind_front(&ResponseReader::take, &reader),
              on_delta, stop);
  return reader.finish();
}

}  // namespace

const Adapter kResponsesAdapter{responses_body, responses_exchange, kResponsesOptions};

}  // namespace ibid
