#include "llm/tool_calling.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "llm/wire.h"

namespace ibid {
namespace {

constexpr int kProbeTokens = 400;  // Some models reason first.
constexpr std::string_view kHowToReply = R"(
Reply with one JSON object. To call a tool: {"tool":"read_note","arguments":{"path":PATH}}
If the excerpts hold the answer, or the work is done: {"answer":TEXT})";
constexpr std::string_view kAfterResult = "\n\nNow give your answer, unless more must be done.";

// "edit_note(path, old, new, all?): Replace text. old: ..."
std::string description_of(const ToolSpec& tool) {
  const Json schema = schema_of(tool);
  std::vector<std::string> names;
  std::string help;
  for (const auto& [name, property] : member(schema, "properties").items()) {
    const bool required = std::ranges::contains(member(schema, "required"), Json(name));
    names.push_back(required ? name : name + '?');
    if (const std::string text = text_in(property, "description"); !text.empty()) {
      help += formatted(" {}: {}{}", name, text, text.ends_with('.') ? "" : ".");
    }
  }
  return formatted("- {}({}): {}{}\n", tool.name, join(names, ", "), tool.description, help);
}

Json object_schema(Json properties) {
  Json required = Json::array();
  for (const auto& [name, property] : properties.items()) required.push_back(name);
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", std::move(required)},
          {"additionalProperties", false}};
}

std::string reply_schema(const ChatRequest& request) {
  Json forms = Json::array();
  const auto add = [&](bool only_expected) {
    for (const ToolSpec& tool : request.tools) {
      if (only_expected && !std::ranges::contains(request.expected_tools, tool.name)) continue;
      forms.push_back(object_schema(
          {{"tool", {{"enum", Json::array({tool.name})}}}, {"arguments", schema_of(tool)}}));
    }
  };
  add(true);
  const bool expects_answer = std::ranges::contains(request.expected_tools, kAnswer);
  const bool is_free = forms.empty() && !expects_answer;
  if (is_free) add(false);
  if (is_free || expects_answer) forms.push_back(object_schema({{kAnswer, {{"type", "string"}}}}));
  return json_text({{"type", "object"}, {"anyOf", std::move(forms)}});
}

ChatRequest without_tools(const ChatRequest& request) {
  ChatRequest plain{.max_output_tokens = request.max_output_tokens,
                    .temperature = request.temperature,
                    .reply_schema = reply_schema(request)};
  for (const Message& message : request.messages) {
    std::string text = message.text;
    if (message.role == Role::system) {
      text += "\n\nTools:\n";
      for (const ToolSpec& tool : request.tools) text += description_of(tool);
      text += kHowToReply;
    } else if (message.role == Role::tool) {
      text.insert(0, "Result of the tool:\n");
    } else if (message.role == Role::assistant) {
      std::vector<std::string> calls;
      calls.reserve(message.tool_calls.size());
      for (const ToolCall& call : message.tool_calls) {
        calls.push_back(json_text({{"tool", call.name}, {"arguments", arguments_object(call)}}));
      }
      text = calls.empty() ? json_text({{"answer", text}}) : join(calls, "\n");
    }
    const Role role = message.role == Role::tool ? Role::user : message.role;
    // Some templates insist that the roles take turns.
    if (role == Role::user && !plain.messages.empty() && plain.messages.back().role == role) {
      plain.messages.back().text += "\n\n" + text;
    } else {
      plain.messages.push_back({role, std::move(text)});
    }
    plain.messages.back().images.append_range(message.images);
  }
  // A small model heeds what it has read last.
  if (request.messages.back().role == Role::tool) plain.messages.back().text += kAfterResult;
  return plain;
}

// The object in a reply that may be fenced, or may stop in the middle of its answer.
Json object_in(std::string_view text) {
  const std::size_t start = text.find('{');
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start);
  for (const std::string& whole : {formatted("{}\"}}", text), formatted("{}}}", text),
                                   std::string(text.substr(0, text.rfind('}') + 1))}) {
    if (Json::accept(whole)) return parse_json(whole, "the model's reply");
  }
  return {};
}

class JsonToolModel final : public ChatModel {
 public:
  explicit JsonToolModel(ChatModel& model) : model_(model) {}

  std::string name() const override { return model_.name(); }
  bool is_local() const override { return model_.is_local(); }
  int context_tokens() const override { return model_.context_tokens(); }
  ModelFacts facts() const override { return model_.facts(); }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    if (request.tools.empty()) return model_.stream(request, on_delta, stop);
    std::string raw;
    std::string answer;
    const auto pass_on = [&](std::string now) {
      if (now.size() <= answer.size()) return;
      on_delta({Delta::Kind::text, std::string_view(now).substr(answer.size())});
      answer = std::move(now);
    };
    const auto take = [&](const Delta& delta) {
      if (delta.kind == Delta::Kind::text) {
        raw += delta.text;
        return pass_on(text_in(object_in(raw), "answer"));
      }
      if (delta.kind == Delta::Kind::rethink) raw = answer = "";
      on_delta(delta);
    };
    Reply reply = model_.stream(without_tools(request), take, stop);
    const Json object = object_in(reply.message.text);
    if (const std::string tool = text_in(object, "tool"); !tool.empty()) {
      const Json& arguments = member(object, "arguments");
      reply.message.tool_calls = {
          {random_id(), tool, arguments.is_null() ? "{}" : json_text(arguments)}};
    } else if (!trim(reply.message.text).starts_with('{') && answer.empty()) {
      pass_on(reply.message.text);  // The server took no notice of the schema.
    }
    reply.message.text = answer;
    return reply;
  }

 private:
  ChatModel& model_;
};

}  // namespace

std::optional<bool> probe_tool_calling(ChatModel& model, const std::stop_token& stop) {
  if (const auto stated = model.calls_tools()) return stated;
  const ChatRequest request{
      .messages = {{Role::user, "Call the tool report_ready now."}},
      .tools = {{"report_ready", "Reports that you are ready.",
                 R"({"type":"object","properties":{"note":{"type":"string"}}})"}},
      .max_output_tokens = kProbeTokens,
      .temperature = 0};
  try {
    const Reply reply = model.stream(request, [](const Delta&) {}, stop);
    if (!reply.message.tool_calls.empty()) return true;
    if (!trim(reply.message.text).empty()) return false;
    // One that is still reasoning would be so at each new try, and its server took the tools.
    return reply.cut_short ? std::optional(true) : std::nullopt;
  } catch (const Error& error) {
    const std::string reason = ascii_lower(error.what());
    for (const char* sign : {"tools", "tool call", "tool choice", "tool use", "function call"}) {
      if (reason.contains(sign) && !reason.contains("cannot reach")) return false;
    }
    throw;
  }
}

std::unique_ptr<ChatModel> with_json_tools(ChatModel& model) {
  return std::make_unique<JsonToolModel>(model);
}

}  // namespace ibid
