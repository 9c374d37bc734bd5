#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "llm/model.h"
#include "llm/wire.h"

// Each provider's way to stream a reply, complete enough for the types of its SDK. Every reply
// reads 100 tokens, 60 of them from a cache, and writes 30.
namespace ibid::testing {

struct Said {
  std::string reasoning;
  std::vector<std::string> text;
  std::vector<ToolCall> calls;
  bool cut_short = false;
};

using Events = std::vector<Json>;

inline Json merged(const char* fixed, const Json& more) {
  Json json = Json::parse(fixed);
  json.update(more, true);
  return json;
}

inline Events as_responses(const Said& said) {
  Events events;
  const auto add = [&](const std::string& type, Json event) {
    event.update({{"type", "response." + type}, {"sequence_number", events.size()}});
    events.push_back(std::move(event));
  };
  const auto done = [&](const Json& item) {
    add("output_item.done", {{"output_index", 0}, {"item", item}});
  };
  const Json response = Json::parse(R"({"id": "resp_1", "object": "response", "created_at": 1,
      "model": "m", "access_programs": null, "output_text": "", "output": [], "error": null,
      "incomplete_details": null, "instructions": null, "metadata": null, "temperature": null,
      "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "top_p": null})");
  add("created", {{"response", response}});
  if (!said.reasoning.empty()) {
    add("reasoning_summary_text.delta",
        merged(R"({"item_id": "rs_1", "output_index": 0, "summary_index": 0})",
               {{"delta", said.reasoning}}));
    done(merged(R"({"type": "reasoning", "id": "rs_1", "encrypted_content": "SIGNED"})",
                {{"summary", {{{"type", "summary_text"}, {"text", said.reasoning}}}}}));
  }
  for (const std::string& piece : said.text) {
    add("output_text.delta",
        merged(R"({"item_id": "msg_1", "output_index": 0, "content_index": 0, "logprobs": []})",
               {{"delta", piece}}));
  }
  if (!said.text.empty()) {
    done(merged(
        R"({"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": []})",
        {{"phase", said.calls.empty() ? "final_answer" : "commentary"}}));
  }
  for (const ToolCall& call : said.calls) {
    done({{"type", "function_call"},
          {"id", "fc_1"},
          {"call_id", call.id},
          {"name", call.name},
          {"arguments", call.arguments}});
  }
  Json last = response;
  last["usage"] = Json::parse(R"({"input_tokens": 100, "output_tokens": 30, "total_tokens": 130,
      "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 0},
      "output_tokens_details": {"reasoning_tokens": 20}})");
  if (said.cut_short) last["incomplete_details"] = {{"reason", "max_output_tokens"}};
  add(said.cut_short ? "incomplete" : "completed", {{"response", last}});
  return events;
}

inline Events as_anthropic(const Said& said) {
  Events events{
      Json::parse(R"({"type": "message_start", "message": {"id": "msg_1", "type": "message",
      "role": "assistant", "model": "m", "content": [], "container": null, "diagnostics": null,
      "stop_details": null, "stop_reason": null, "stop_sequence": null,
      "usage": {"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10,
                "output_tokens": 1, "cache_creation": null, "inference_geo": null, "speed": null,
                "output_tokens_details": null, "server_tool_use": null, "service_tier": null}}})")};
  int index = 0;
  const auto block = [&](const Json& start, const Events& deltas) {
    events.push_back({{"type", "content_block_start"}, {"index", index}, {"content_block", start}});
    for (const Json& delta : deltas) {
      events.push_back({{"type", "content_block_delta"}, {"index", index}, {"delta", delta}});
    }
    events.push_back({{"type", "content_block_stop"}, {"index", index++}});
  };
  if (!said.reasoning.empty()) {
    block({{"type", "thinking"}, {"thinking", ""}, {"signature", ""}},
          {{{"type", "thinking_delta"}, {"thinking", said.reasoning}},
           {{"type", "signature_delta"}, {"signature", "SIGNED"}}});
    block({{"type", "redacted_thinking"}, {"data", "HIDDEN"}}, {});
  }
  Events pieces;
  for (const std::string& piece : said.text)
    pieces.push_back({{"type", "text_delta"}, {"text", piece}});
  if (!pieces.empty()) block({{"type", "text"}, {"text", ""}, {"citations", nullptr}}, pieces);
  for (const ToolCall& call : said.calls) {
    block(merged(R"({"type": "tool_use", "input": {}, "caller": {"type": "direct"}})",
                 {{"id", call.id}, {"name", call.name}}),
          {{{"type", "input_json_delta"}, {"partial_json", call.arguments.substr(0, 1)}},
           {{"type", "input_json_delta"}, {"partial_json", call.arguments.substr(1)}}});
  }
  const char* whole = said.calls.empty() ? "end_turn" : "tool_use";
  events.push_back(merged(R"({"type": "message_delta",
      "delta": {"container": null, "stop_details": null, "stop_sequence": null},
      "usage": {"output_tokens": 30, "input_tokens": null, "cache_read_input_tokens": null,
                "cache_creation_input_tokens": null, "output_tokens_details": null, "server_tool_use": null}})",
                          {{"delta", {{"stop_reason", said.cut_short ? "max_tokens" : whole}}}}));
  events.push_back({{"type", "message_stop"}});
  return events;
}

inline Events as_gemini(const Said& said) {
  Events events;
  const auto add = [&](const Json& part) {
    events.push_back({{"candidates", {{{"content", {{"role", "model"}, {"parts", {part}}}}}}}});
  };
  if (!said.reasoning.empty()) add({{"text", said.reasoning}, {"thought", true}});
  for (const std::string& piece : said.text) add({{"text", piece}});
  for (const ToolCall& call : said.calls) {
    Json part{{"functionCall", {{"name", call.name}, {"args", arguments_object(call)}}}};
    if (&call == &said.calls.front()) part["thoughtSignature"] = "SIGNED";
    if (&call != &said.calls.front()) part["functionCall"]["id"] = call.id;
    add(part);
  }
  add({{"text", ""}});
  events.back()["candidates"][0]["finishReason"] = said.cut_short ? "MAX_TOKENS" : "STOP";
  events.back()["usageMetadata"] =
      Json::parse(R"({"promptTokenCount": 100, "candidatesTokenCount": 10,
      "thoughtsTokenCount": 20, "cachedContentTokenCount": 60})");
  return events;
}

inline Events as_ollama(const Said& said) {
  Events events;
  const auto add = [&](const Json& fields) {
    events.push_back(
        {{"message", merged(R"({"role": "assistant", "content": ""})", fields)}, {"done", false}});
  };
  if (!said.reasoning.empty()) add({{"thinking", said.reasoning}});
  for (const std::string& piece : said.text) add({{"content", piece}});
  for (const ToolCall& call : said.calls) {
    const Json function{{"name", call.name}, {"arguments", arguments_object(call)}};
    add({{"tool_calls", {{{"id", call.id}, {"function", function}}}}});
  }
  add(Json::object());
  events.back().update({{"done", true},
                        {"done_reason", said.cut_short ? "length" : "stop"},
                        {"prompt_eval_count", 100},
                        {"eval_count", 30}});
  return events;
}

inline Json reasoning_delta(const std::string& provider, const std::string& text) {
  if (provider == "mistral") {
    return {
        {"content", {{{"type", "thinking"}, {"thinking", {{{"type", "text"}, {"text", text}}}}}}}};
  }
  if (provider == "openrouter") {
    return {{"reasoning", text},
            {"reasoning_details",
             {{{"type", "reasoning.text"}, {"text", text}, {"signature", "SIGNED"}}}}};
  }
  return {{provider == "lmstudio" || provider == "vllm" ? "reasoning" : "reasoning_content", text}};
}

inline Events as_completions(const std::string& provider, const Said& said) {
  Events events;
  const auto add = [&](const Json& delta, const Json& reason = nullptr) {
    events.push_back(
        merged(R"({"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m"})",
               {{"choices", {{{"index", 0}, {"delta", delta}, {"finish_reason", reason}}}}}));
  };
  if (!said.reasoning.empty()) add(reasoning_delta(provider, said.reasoning));
  for (const std::string& piece : said.text) add({{"content", piece}});
  for (int index = 0; const ToolCall& call : said.calls) {
    const std::size_t first = provider == "mistral" ? call.arguments.size() : 1;
    const Json function{{"name", call.name}, {"arguments", call.arguments.substr(0, first)}};
    add({{"tool_calls",
          {{{"index", index}, {"id", call.id}, {"type", "function"}, {"function", function}}}}});
    if (const std::string rest = call.arguments.substr(first); !rest.empty()) {
      add({{"tool_calls", {{{"index", index}, {"function", {{"arguments", rest}}}}}}});
    }
    ++index;
  }
  const char* whole = said.calls.empty() ? "stop" : "tool_calls";
  add(Json::object(), said.cut_short ? "length" : whole);
  Json usage{{"prompt_tokens", 100},
             {"completion_tokens", provider == "xai" ? 10 : 30},
             {"total_tokens", 130}};
  if (provider == "deepseek") usage["prompt_cache_hit_tokens"] = 60;
  if (provider != "deepseek") usage["prompt_tokens_details"]["cached_tokens"] = 60;
  if (provider == "openrouter") usage["cost"] = 0.25;
  events.back()["usage"] = usage;
  return events;
}

inline Events events_of(const std::string& provider, const Said& said) {
  if (provider == "openai") return as_responses(said);
  if (provider == "anthropic") return as_anthropic(said);
  if (provider == "gemini") return as_gemini(said);
  return provider == "ollama" ? as_ollama(said) : as_completions(provider, said);
}

inline Json error_event(const std::string& provider, const std::string& message) {
  if (provider == "ollama") return {{"error", message}};
  if (provider == "openai") return {{"type", "error"}, {"code", nullptr}, {"message", message}};
  return {{"error", {{"message", message}}}};
}

inline std::string framed(const std::string& provider, const Events& events) {
  std::string body;
  for (const Json& event : events) {
    if (event.contains("type")) body += "event: " + text_in(event, "type") + "\n";
    body += provider == "ollama" ? event.dump() + "\n"
                                 : ": alive\r\ndata: " + event.dump() + "\r\n\r\n";
  }
  return body +
         (!events.empty() && events.back().contains("choices") && events.back().contains("usage")
              ? "data: [DONE]\n\n"
              : "");
}

}  // namespace ibid::testing
