#include "llm/providers/providers.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/ollama.h"
#include "llm/openai.h"
#include "llm/providers/adapter.h"
#include "llm/providers/model_lists.h"
#include "llm/providers/transcript.h"

namespace ibid {
namespace {

const Adapter& adapter_for(const Dialect& dialect) {
  using enum Dialect::Wire;
  if (dialect.wire == responses) return kResponsesAdapter;
  if (dialect.wire == anthropic) return kAnthropicAdapter;
  return dialect.wire == gemini ? kGeminiAdapter : kCompletionsAdapter;
}

double cost_of(const Usage& usage, const Prices& prices) {
  const int fresh = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens;
  return (std::max(fresh, 0) * prices.input + usage.output_tokens * prices.output +
          usage.cache_read_tokens * prices.cache_read.value_or(prices.input) +
          usage.cache_write_tokens * prices.cache_write.value_or(prices.input)) /
         1e6;
}

bool is_about_replay(std::string_view refusal) {
  const std::string lower = ascii_lower(refusal);
  return std::ranges::any_of(std::array{"signature", "encrypted", "`thinking`", "thinking block"},
                             [&](const char* word) { return lower.contains(word); });
}

// Of the adapters' optional fields.
bool carries_effort(std::string_view field) {
  return field == "effort" || field == "hinking" || field == "chat_template_kwargs";
}

class ProviderModel final : public ChatModel {
 public:
  ProviderModel(ProviderAccess access, std::string name, ModelOptions options, std::stop_token stop)
      : access_(std::move(access)),
        name_(std::move(name)),
        options_(std::move(options)),
        connect_stop_(std::move(stop)),
        dialect_(dialect_of(access_.provider)),
        adapter_(adapter_for(dialect_)),
        server_(server_for(access_)) {
    server_.timeout = options_.timeout;
    if (access_.local || !options_.on_send) return;
    server_.on_send = [this](std::string_view url, std::string_view body) {
      options_.on_send(std::string(url), body);
    };
  }

  std::string name() const override { return name_; }
  bool is_local() const override { return access_.local; }
  ModelFacts facts() const override { return known(connect_stop_); }
  std::optional<bool> calls_tools() const override { return known(connect_stop_).tools; }
  int context_tokens() const override {
    const int most = known(connect_stop_).context_tokens;
    return most > 0 ? std::min(most, options_.context_tokens) : options_.context_tokens;
  }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    const ModelFacts& model = known(stop);
    while (true) {
      const Outgoing outgoing = prepare(request, model);
      const Json body = adapter_.body(outgoing);
      try {
        Reply reply = adapter_.exchange(outgoing, body, on_delta, stop);
        if (!reply.usage.dollars && model.prices && reply.usage.input_tokens > 0) {
          reply.usage.dollars = cost_of(reply.usage, *model.prices);
        }
        return reply;
      } catch (const Error& error) {
        if (error.fault() != Fault::usage) throw;
        const auto changed = [&] { return adapter_.body(prepare(request, model)) != body; };
        if (!adapt_to(error.what(), request, outgoing.effort, changed)) throw;
      }
    }
  }

 private:
  const ModelFacts& known(const std::stop_token& stop) const {
    if (!facts_) facts_ = facts_about(access_, name_, stop);
    return *facts_;
  }

  // Whether there is now another request to try.
  bool adapt_to(std::string_view refusal, const ChatRequest& request, std::string_view effort,
                const std::function<bool()>& changed) {
    // A signature may cover all that came before it, which a full context shortens.
    if (is_about_replay(refusal)) {
      for (const Message& message : request.messages) spoiled_.insert(hash64(message.signature));
      if (changed()) return true;
    }
    return std::ranges::any_of(adapter_.optional_fields, [&](std::string_view field) {
      if (!refusal.contains(field) || !refused_.insert(field).second || !changed()) return false;
      // Without it the model would answer, and charge, at a level that the user did not choose.
      if (effort.empty() || !carries_effort(field)) return true;
      refused_.erase(field);
      fail(Fault::usage, "{} refused the reasoning effort \"{}\", so choose another: {}", name_,
           effort, refusal);
    });
  }

  // Providers count reasoning as output, so a limit meant for the answer could leave none for it.
  int output_limit(int answer, const ModelFacts& model, std::string_view effort) const {
    int room = model.reasons.value_or(dialect_.hosted) ? reasoning_room(effort) : 0;
    if (model.context_tokens > 0) {
      room = std::min(room, model.context_tokens - context_tokens());
    } else if (!dialect_.hosted) {
      room = 0;
    }
    return model.max_output_tokens > 0 ? std::min(answer + room, model.max_output_tokens)
                                       : answer + room;
  }

  void leave_out_images(std::vector<Message>& messages) const {
    for (Message& message : messages) {
      if (message.images.empty()) continue;
      if (&message == &messages.back()) {
        fail(Fault::usage, "{} cannot read images; remove them, or choose another model", name_);
      }
      message.images.clear();
      message.text += "\n\n(An image was attached, which you cannot see.)";
    }
  }

  Outgoing prepare(ChatRequest request, const ModelFacts& model) const {
    std::string author = content_hash(access_.url + '#' + name_);
    for (Message& message : request.messages) {
      if (spoiled_.contains(hash64(message.signature))) message.signature.clear();
    }
    request.messages = repaired(request.messages, author);
    if (model.images == false) leave_out_images(request.messages);
    std::string effort =
        std::ranges::contains(model.efforts, options_.effort) ? options_.effort : "";
    request.max_output_tokens = output_limit(request.max_output_tokens, model, effort);
    return {dialect_,           server_,           model,   std::move(author),
            std::move(request), std::move(effort), refused_};
  }

  ProviderAccess access_;
  std::string name_;
  ModelOptions options_;
  std::stop_token connect_stop_;
  const Dialect& dialect_;
  const Adapter& adapter_;
  Server server_;
  mutable std::optional<ModelFacts> facts_;
  std::set<std::string_view> refused_;
  std::set<std::uint64_t> spoiled_;  // Signatures that the provider no longer takes.
};

std::string first_listed(const ProviderAccess& access, const std::stop_token& stop) {
  const std::vector<ModelFacts> models = list_models(access, stop);
  if (models.empty())
    fail(Fault::not_found, "{} lists no model; name one with --model", access.url);
  return models.front().name;
}

}  // namespace

std::string Outgoing::system() const {
  return request.messages.front().role == Role::system ? request.messages.front().text : "";
}

std::span<const Message> Outgoing::turns() const {
  return std::span(request.messages).subspan(request.messages.front().role == Role::system ? 1 : 0);
}

std::string Outgoing::cache_key() const { return content_hash(system()); }

void fail_ended(const Outgoing& outgoing, std::string_view reason) {
  fail_reported(
      outgoing.server,
      formatted("it ended the reply with \"{}\"; reword the question, or choose another model",
                reason));
}

int reasoning_room(std::string_view effort) {
  if (effort == "none") return 0;
  if (effort == "minimal" || effort == "low") return 4096;
  if (effort == "medium" || effort == "on") return 8192;
  return effort == "xhigh" || effort == "max" ? 49'152 : 24'576;
}

std::unique_ptr<ChatModel> connect_provider(const ProviderAccess& access, const std::string& name,
                                            const ModelOptions& options,
                                            const std::stop_token& stop) {
  return std::make_unique<ProviderModel>(access, name.empty() ? first_listed(access, stop) : name,
                                         options, stop);
}

std::unique_ptr<ChatModel> connect_endpoint(const ModelChoice& choice, const ModelOptions& options,
                                            const std::stop_token& stop) {
  ProviderAccess access{.url = choice.url,
                        .key = std::string(trim(environment("IBID_API_KEY").value_or("")))};
  const std::string name = choice.name.empty() ? first_listed(access, stop) : choice.name;
  access.local = is_loopback(access.url) && !is_ollama_cloud_model(access.url, name);
  return connect_provider(access, name, options, stop);
}

}  // namespace ibid
