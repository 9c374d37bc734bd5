#include "llm/built_in.h"

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "llm/engine.h"
#include "llm/gguf.h"
#include "llm/model_limits.h"
#include "llm/model_store.h"
#include "llm/ollama.h"
#include "llm/runtime_client.h"

namespace ibid {
namespace {

class BuiltInModel final : public ChatModel {
 public:
  BuiltInModel(const StoredModel& model, const ModelOptions& options, Home home)
      : options_(options), home_(std::move(home)) {
    const std::uint64_t trained = read_gguf(model.weights).context_tokens;
    if (trained > 0 && std::cmp_less(trained, options.context_tokens)) {
      options_.context_tokens = static_cast<int>(trained);
    }
    target_ = {.server = {.advice = formatted("the built-in engine's log is {}",
                                              engine_log(runtime_engine_folder(home_)).native()),
                          .timeout = options.timeout},
               .model = model.info.choice.name,
               .context_tokens = options_.context_tokens,
               .keep_alive = std::chrono::seconds(-1),  // The runtime ends the whole engine.
               .takes_system_message =
                   model.has_renderer || template_takes_system_message(model.prompt_template)};
    if (!model.has_renderer && !model.prompt_template.empty()) {
      facts_.tools = model.prompt_template.contains(".Tools");
      facts_.reasons = model.prompt_template.contains(".Think");
    }
    facts_.name = target_.model;
    facts_.context_tokens = static_cast<int>(std::min<std::uint64_t>(trained, INT_MAX));
    if (facts_.reasons == true) facts_.efforts = {"none", "on"};
    if (std::ranges::contains(facts_.efforts, options.effort)) target_.effort = options.effort;
  }

  std::string name() const override { return target_.model; }
  bool is_local() const override { return true; }
  int context_tokens() const override { return target_.context_tokens; }
  std::optional<bool> calls_tools() const override { return facts_.tools; }
  ModelFacts facts() const override { return facts_; }

  Reply stream(const ChatRequest& request, const DeltaSink& on_delta,
               const std::stop_token& stop) override {
    for (bool first_try = true;; first_try = false) {
      EngineLease lease(home_, target_.model, options_, on_delta, stop);
      target_.server.url = lease.url();
      const auto pass_on = [&](const Delta& delta) {
        if (delta.kind != Delta::Kind::status) lease.prompt_was_read();
        on_delta(delta);
      };
      try {
        check_images(request, stop);
        Reply reply = stream_ollama(target_, request, pass_on, stop);
        lease.prompt_was_read();
        return reply;
      } catch (const Error& error) {
        lease.check_not_revoked();
        // A refusal leaves the engine free. After a crash the next lease gets a new one.
        if (error.fault() == Fault::limit || error.fault() == Fault::usage) lease.prompt_was_read();
        if (error.fault() != Fault::unavailable || lease.was_prompt_read() || !first_try) throw;
      }
    }
  }

 private:
  // Only the engine knows which models it can show an image to.
  void check_images(const ChatRequest& request, const std::stop_token& stop) const {
    const auto has_images = [](const Message& message) { return !message.images.empty(); };
    if (std::ranges::none_of(request.messages, has_images)) return;
    const Json shown =
        fetch_json(target_.server, "/api/show", json_text({{"model", target_.model}}), stop);
    if (!std::ranges::contains(member(shown, "capabilities"), Json("vision")))
      refuse_images(name());
  }

  ModelOptions options_;
  Home home_;
  OllamaTarget target_;
  ModelFacts facts_;
};

}  // namespace

std::unique_ptr<ChatModel> connect_built_in(std::string_view name, const ModelOptions& options,
                                            const Home& home) {
  const auto model = ModelStore(home).find(name);
  if (!model) {
    fail(Fault::not_found, "the model {} is not installed; get it with `ibid model pull {}`", name,
         name);
  }
  return std::make_unique<BuiltInModel>(*model, options, home);
}

}  // namespace ibid
