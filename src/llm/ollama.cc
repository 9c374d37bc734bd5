#include "llm/ollama.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/model_library.h"

namespace ibid {
namespace {

constexpr std::string_view kUsualPort = ":11434";

Server ollama_server(const std::string& url) {
  return {.url = url, .advice = "start Ollama, or choose another model with `ibid model use`"};
}

bool is_cloud_backed(const Json& entry, std::string_view name) {
  return has_cloud_tag(name) || !text_in(entry, "remote_host").empty() ||
         !text_in(entry, "remote_model").empty();
}

// Older servers state no capabilities.
bool can_chat(const Json& entry) {
  const Json& capabilities = member(entry, "capabilities");
  if (!capabilities.empty()) return std::ranges::contains(capabilities, Json("completion"));
  return !text_in(member(entry, "details"), "family").contains("bert");
}

Json messages_json(const std::vector<Message>& messages, bool takes_system_message) {
  Json list = Json::array();
  std::map<std::string, std::string> tool_names;
  std::string carried;
  for (const Message& message : messages) {
    if (message.role == Role::system && !takes_system_message) {
      carried += message.text + "\n\n";
      continue;
    }
    Json json{{"role", role_name(message.role)},
              {"content", std::exchange(carried, {}) + message.text}};
    if (!message.reasoning.empty()) json["thinking"] = message.reasoning;
    for (const Image& image : message.images) json["images"].push_back(base64_of(image));
    for (const ToolCall& call : message.tool_calls) {
      tool_names[call.id] = call.name;
      const Json function{{"name", call.name}, {"arguments", arguments_object(call)}};
      json["tool_calls"].push_back({{"id", call.id}, {"function", function}});
    }
    if (message.role == Role::tool) {
      json["tool_call_id"] = message.tool_call_id;
      json["tool_name"] = tool_names[message.tool_call_id];
    }
    list.push_back(std::move(json));
  }
  return list;
}

// Unless it is asked for, reasoning is off: it takes minutes on a CPU and can use up the reply.
Json think_json(const std::string& effort) {
  if (effort.empty() || effort == "none") return false;
  return effort == "on" ? Json(true) : Json(effort);
}

Json body_for(const OllamaTarget& target, const ChatRequest& request) {
  Json options{{"num_ctx", target.context_tokens}, {"num_predict", request.max_output_tokens}};
  if (request.temperature) options["temperature"] = *request.temperature;
  Json body{{"model", target.model},
            {"messages", messages_json(request.messages, target.takes_system_message)},
            {"stream", true},
            {"think", think_json(target.effort)},
            {"truncate", false},
            {"shift", false},
            {"keep_alive", target.keep_alive.count()},
            {"options", options}};
  if (!request.tools.empty()) body["tools"] = tools_json(request.tools);
  if (!request.reply_schema.empty()) body["format"] = parse_json(request.reply_schema, "a schema");
  return body;
}

class OllamaModel final : public ChatModel {
 public:
  OllamaModel(OllamaTarget target, bool local, ModelFacts facts)
      : target_(std::move(target)), local_(local), facts_(std::move(facts)) {}

  std::string name() const override { return target_.model; }
  bool is_local() const override { return local_; }
  int context_tokens() const override { return target_.context_tokens; }
  std::optional<bool> calls_tools() const override { return facts_.tools; }
  ModelFacts facts() const override { return facts_; }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    return stream_ollama(target_, request, on_delta, stop);
  }

 private:
  OllamaTarget target_;
  bool local_;
  ModelFacts facts_;
};

Json describe_model(const Server& server, const std::string& name, const std::stop_token& stop) {
  try {
    return fetch_json(server, "/api/show", json_text({{"model", name}}), stop);
  } catch (const Error& error) {
    if (error.fault() != Fault::not_found) throw;
    fail(Fault::not_found, "Ollama at {} has no model {}; get it with `ollama pull {}`", server.url,
         name, name);
  }
}

ModelFacts facts_of(const std::string& name, const Json& shown) {
  const Json& info = member(shown, "model_info");
  const std::string architecture = text_in(info, "general.architecture");
  ModelFacts facts{
      .name = name,
      .context_tokens = static_cast<int>(number_in(info, architecture + ".context_length"))};
  const Json& capabilities = member(shown, "capabilities");
  if (capabilities.empty()) return facts;
  facts.tools = std::ranges::contains(capabilities, Json("tools"));
  facts.images = std::ranges::contains(capabilities, Json("vision"));
  facts.reasons = std::ranges::contains(capabilities, Json("thinking"));
  if (facts.reasons == true && architecture == "gptoss") {
    facts.efforts = {"low", "medium", "high"};
  } else if (facts.reasons == true) {
    facts.efforts = {"none", "on"};
  }
  return facts;
}

// Such as ":11434"; empty if the address has no port.
std::string_view port_of(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  url = url.substr(0, url.find('/'));
  const std::size_t colon = url.rfind(':');
  return colon == std::string_view::npos || url.ends_with(']') ? "" : url.substr(colon);
}

}  // namespace

Reply stream_ollama(const OllamaTarget& target, const ChatRequest& request,
                    const DeltaSink& on_delta, const std::stop_token& stop) {
  ReplyBuilder builder(on_delta);
  std::vector<ToolCall> calls;
  Reply reply;
  const auto on_event = [&](const Json& event) {
    const Json& message = member(event, "message");
    builder.add_reasoning(text_in(message, "thinking"));
    builder.add_content(text_in(message, "content"));
    for (const Json& call : member(message, "tool_calls")) {
      const Json& function = member(call, "function");
      calls.push_back({text_in(call, "id"), text_in(function, "name"), arguments_text(function)});
    }
    reply.usage.input_tokens = number_in(event, "prompt_eval_count");
    reply.usage.output_tokens = number_in(event, "eval_count");
    reply.cut_short = text_in(event, "done_reason") == "length";
    return member(event, "done") != true;
  };
  if (!stream_json(target.server, "/api/chat", body_for(target, request), on_event, on_delta,
                   stop)) {
    fail_cut_off(target.server);
  }
  reply.message = builder.finish(std::move(calls));
  return reply;
}

std::unique_ptr<ChatModel> connect_ollama(const ModelChoice& choice, const ModelOptions& options,
                                          const std::stop_token& stop) {
  OllamaTarget target{.server = ollama_server(choice.url.empty() ? ollama_url() : choice.url),
                      .model = choice.name,
                      .context_tokens = options.context_tokens,
                      .keep_alive = options.keep_loaded};
  const Json shown = describe_model(target.server, choice.name, stop);
  if (!can_chat(shown)) {
    fail(Fault::usage, "{} cannot write answers; see `ibid model list`", choice.name);
  }
  ModelFacts facts = facts_of(choice.name, shown);
  if (facts.context_tokens > 0) {
    target.context_tokens = std::min(target.context_tokens, facts.context_tokens);
  }
  if (std::ranges::contains(facts.efforts, options.effort)) target.effort = options.effort;

  const bool cloud = is_cloud_backed(shown, choice.name);
  const std::string prompt_template = text_in(shown, "template");
  target.takes_system_message = cloud || prompt_template.empty() ||
                                template_takes_system_message(prompt_template) ||
                                text_in(shown, "modelfile").contains("\nRENDERER ");
  target.server.timeout = options.timeout;
  const bool local = !cloud && is_loopback(target.server.url);
  if (!local && options.on_send) {
    target.server.on_send = [on_send = options.on_send](auto url, auto body) {
      on_send(std::string(url), body);
    };
  }
  return std::make_unique<OllamaModel>(target, local, std::move(facts));
}

std::optional<std::vector<ModelInfo>> ollama_models() {
  Server server = ollama_server(ollama_url());
  server.timeout = Millis(900);
  Json listing;
  try {
    listing = fetch_json(server, "/api/tags", "", {});
  } catch (const Error&) {
    return std::nullopt;
  }
  std::vector<ModelInfo> models;
  for (const Json& entry : member(listing, "models")) {
    const std::string name(without_latest(text_in(entry, "name")));
    if (name.empty() || !can_chat(entry)) continue;
    const Json& details = member(entry, "details");
    models.push_back({.choice = {ModelChoice::Provider::ollama, name},
                      .bytes = static_cast<std::uint64_t>(number_in(entry, "size")),
                      .parameters = text_in(details, "parameter_size"),
                      .quantization = text_in(details, "quantization_level"),
                      .local = is_loopback(server.url) && !is_cloud_backed(entry, name)});
  }
  return models;
}

std::string ollama_url() {
  std::string url(trim(environment("OLLAMA_HOST").value_or("127.0.0.1")));
  while (url.ends_with('/')) url.pop_back();
  if (!url.contains("://")) {
    url = (url.starts_with(':') ? "http://127.0.0.1" : "http://") + url;
    if (port_of(url).empty()) url.insert(std::min(url.find('/', 7), url.size()), kUsualPort);
  }
  // The variable also tells the server where to listen, and "everywhere" includes here.
  for (const std::string_view everywhere : {"//0.0.0.0", "//[::]"}) {
    if (const auto at = url.find(everywhere); at != std::string::npos) {
      url.replace(at, everywhere.size(), "//127.0.0.1");
    }
  }
  return url;
}

bool ollama_is_on_this_machine() try { return is_loopback(ollama_url()); } catch (const Error&) {
  return false;
}

bool template_takes_system_message(std::string_view prompt_template) {
  return prompt_template.contains(".System") || prompt_template.contains(".Messages");
}

bool has_cloud_tag(std::string_view model) {
  const std::string lower = ascii_lower(model);
  return lower.ends_with(":cloud") || (lower.contains(':') && lower.ends_with("-cloud"));
}

bool is_ollama_cloud_model(const std::string& base_url, std::string_view model) {
  if (has_cloud_tag(model)) return true;
  const std::string_view port = port_of(base_url);
  if (port != kUsualPort && port != port_of(ollama_url())) return false;
  const std::string origin = base_url.substr(0, base_url.find('/', base_url.find("://") + 3));
  try {
    const Json listing = fetch_json(ollama_server(origin), "/api/tags", "", {});
    return std::ranges::any_of(member(listing, "models"), [&](const Json& entry) {
      return same_model_name(text_in(entry, "name"), model) && is_cloud_backed(entry, model);
    });
  } catch (const Error& error) {
    // One that refuses is no Ollama. One that is only slow might be.
    return error.fault() == Fault::timeout;
  }
}

bool same_model_name(std::string_view a, std::string_view b) {
  return without_latest(ascii_lower(a)) == without_latest(ascii_lower(b));
}

std::string_view without_latest(std::string_view name) {
  constexpr std::string_view kLatest = ":latest";
  if (name.ends_with(kLatest)) name.remove_suffix(kLatest.size());
  return name;
}

}  // namespace ibid
