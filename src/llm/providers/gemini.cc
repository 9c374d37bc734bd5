// Google's Gemini API.
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "llm/providers/adapter.h"
#include "llm/providers/model_lists.h"
#include "llm/providers/transcript.h"

namespace ibid {
namespace {

// What Google says to give as the signature of a call that Gemini did not make.
constexpr const char* kForeignSignature = "skip_thought_signature_validator";
// Its refusals name things in words, with or without a capital.
constexpr std::string_view kThinking = "hinking";
constexpr std::string_view kInstruction = "eveloper instruction";
constexpr std::array<std::string_view, 3> kGeminiOptions{kThinking, kInstruction, "JSON mode"};

Json parts_of(const Message& message) {
  if (Json replay = replay_of(message); !replay.empty()) return replay;
  Json parts = Json::array();
  for (const Image& image : message.images) {
    parts.push_back({{"inlineData", {{"mimeType", image.media_type}, {"data", base64_of(image)}}}});
  }
  if (!message.text.empty()) parts.push_back({{"text", message.text}});
  for (const ToolCall& call : message.tool_calls) {
    parts.push_back({{"functionCall", {{"name", call.name}, {"args", arguments_object(call)}}}});
    if (&call == &message.tool_calls.front()) parts.back()["thoughtSignature"] = kForeignSignature;
  }
  return parts;
}

// The results of one step are one content, in the order of its calls.
Json gemini_contents(const Outgoing& out) {
  Json contents = Json::array();
  std::vector<Json> calls;
  std::size_t answered = 0;
  for (const Message& message : out.turns()) {
    if (message.role == Role::tool) {
      if (answered == 0) contents.push_back({{"role", "user"}, {"parts", Json::array()}});
      const Json& call = calls.at(answered++);
      Json result{{"name", text_in(call, "name")}, {"response", {{"output", message.text}}}};
      if (call.contains("id")) result["id"] = call["id"];
      contents.back()["parts"].push_back({{"functionResponse", std::move(result)}});
      continue;
    }
    contents.push_back(
        {{"role", message.role == Role::user ? "user" : "model"}, {"parts", parts_of(message)}});
    calls.clear();
    answered = 0;
    for (const Json& part : contents.back()["parts"]) {
      if (part.contains("functionCall")) calls.push_back(part["functionCall"]);
    }
  }
  return contents;
}

Json thinking_config(const Outgoing& out) {
  Json config{{"includeThoughts", out.effort != "none"}};
  if (out.effort.empty()) return config;
  if (out.model.name.starts_with("gemini-2")) {
    config["thinkingBudget"] = reasoning_room(out.effort);
  } else {
    std::string level = out.effort;
    for (char& letter : level) letter -= 'a' - 'A';
    config["thinkingLevel"] = level;
  }
  return config;
}

Json gemini_body(const Outgoing& out) {
  const ChatRequest& request = out.request;
  Json body{{"contents", gemini_contents(out)}};
  if (const Json system{{"text", out.system()}}; !out.system().empty()) {
    Json& parts =
        out.takes(kInstruction) ? body["systemInstruction"]["parts"] : body["contents"][0]["parts"];
    if (parts.is_null()) parts = Json::array();
    parts.insert(parts.begin(), system);
  }
  for (const ToolSpec& tool : request.tools) {
    body["tools"][0]["functionDeclarations"].push_back({{"name", tool.name},
                                                        {"description", tool.description},
                                                        {"parametersJsonSchema", schema_of(tool)}});
  }
  Json config{{"maxOutputTokens", request.max_output_tokens}};
  // Models that think are meant to run at their own temperature.
  if (out.model.reasons == true) {
    if (out.takes(kThinking)) config["thinkingConfig"] = thinking_config(out);
  } else if (request.temperature) {
    config["temperature"] = *request.temperature;
  }
  if (!request.reply_schema.empty() && out.takes("JSON mode")) {
    config["responseMimeType"] = "application/json";
    config["responseJsonSchema"] = parse_json(request.reply_schema, "a schema");
  }
  body["generationConfig"] = std::move(config);
  return body;
}

// A signature goes back on the very part that it came with; other text is joined.
void keep_part(const Json& part, Json& parts) {
  const auto is_bare_text = [](const Json& one) {
    return one.size() == 1 && member(one, "text").is_string();
  };
  if (!part.is_object() || (is_bare_text(part) && text_in(part, "text").empty())) return;
  if (member(part, "thought") == true && !part.contains("thoughtSignature")) return;
  if (parts.empty() || !is_bare_text(part) || !is_bare_text(parts.back()))
    return parts.push_back(part);
  parts.back()["text"].get_ref<std::string&>() += text_in(part, "text");
}

Usage gemini_usage(const Json& counts) {
  Usage usage;
  usage.input_tokens = number_in(counts, "promptTokenCount");
  usage.output_tokens =
      number_in(counts, "candidatesTokenCount") + number_in(counts, "thoughtsTokenCount");
  usage.cache_read_tokens = number_in(counts, "cachedContentTokenCount");
  return usage;
}

Reply gemini_exchange(const Outgoing& out, const Json& body, const DeltaSink& on_delta,
                      const std::stop_token& stop) {
  ReplyBuilder builder(on_delta);
  std::vector<ToolCall> calls;
  Json parts = Json::array();
  Usage usage;
  std::string reason;
  const auto on_event = [&](const Json& event) {
    const std::string blocked = text_in(member(event, "promptFeedback"), "blockReason");
    if (!blocked.empty()) fail_ended(out, blocked);
    const Json& counts = member(event, "usageMetadata");
    if (counts.is_object()) usage = gemini_usage(counts);
    for (const Json& candidate : member(event, "candidates")) {
      for (const Json& part : member(member(candidate, "content"), "parts")) {
        keep_part(part, parts);
        if (part.contains("functionCall")) {
          const Json& call = part["functionCall"];
          calls.push_back({text_in(call, "id"), text_in(call, "name"),
                           call.contains("args") ? json_text(call["args"]) : ""});
        } else if (member(part, "thought") == true) {
          builder.add_reasoning(text_in(part, "text"));
        } else {
          builder.add_answer(text_in(part, "text"));
        }
      }
      if (candidate.contains("finishReason")) reason = text_in(candidate, "finishReason");
    }
    // Nothing marks the end, but the final counts come with the reason or after it.
    return reason.empty() || !counts.is_object();
  };
  stream_json(out.server,
              formatted("/models/{}:streamGenerateContent?alt=sse", path_part(out.model.name)),
              body, on_event, on_delta, stop);
  if (reason.empty()) fail_cut_off(out.server);
  if (reason != "STOP" && reason != "MAX_TOKENS") fail_ended(out, reason);
  Reply reply{builder.finish(std::move(calls)), usage, reason == "MAX_TOKENS"};
  seal(reply.message, out.author, std::move(parts), true);
  return reply;
}

}  // namespace

const Adapter kGeminiAdapter{gemini_body, gemini_exchange, kGeminiOptions};

}  // namespace ibid
