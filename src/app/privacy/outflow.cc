#include "app/privacy/outflow.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "app/connections/reach.h"
#include "app/models/preferences.h"
#include "base/credentials.h"
#include "store/sent_log.h"

namespace ibid {

class Outflow::Account {
 public:
  Account(App& owner, std::string conversation, std::string turn, EventSink on_event)
      : app(owner),
        conversation_(std::move(conversation)),
        turn_(std::move(turn)),
        on_event_(std::move(on_event)) {}

  void start_call(std::string id) {
    const std::scoped_lock lock(mutex_);
    call_ = std::move(id);
  }

  // The sources are told again whenever they grow, so each counts only for the step that added it.
  void add_file(const std::string& path, bool only_if_new) {
    const std::scoped_lock lock(mutex_);
    const bool is_new = !std::ranges::contains(files_, path);
    if (is_new) files_.push_back(path);
    Json& step = call_.empty() ? steps_["files"] : steps_["calls"][call_];
    if ((is_new || !only_if_new) && !std::ranges::contains(step, Json(path))) step.push_back(path);
  }

  std::string masked(std::string_view text) {
    const std::vector<std::string_view> credentials = find_credentials(text);
    if (credentials.empty()) return std::string(text);
    const std::scoped_lock lock(mutex_);
    for (const std::string_view credential : credentials) masked_.emplace(credential);
    return mask_credentials(text);
  }

  void log(Sent::Kind kind, const std::string& to, std::string_view body) {
    std::unique_lock lock(mutex_);
    log_sent(app.home(), {kind, to, body, conversation_, turn_, files_});
    bytes_ += body.size();
    Json sent = {{"requests", ++requests_}, {"bytes", bytes_}, {"masked", masked_.size()}};
    sent.update(steps_);
    lock.unlock();
    if (on_event_) add_detail(on_event_, "sent", std::move(sent));
  }

  App& app;

 private:
  const std::string conversation_;
  const std::string turn_;
  const EventSink on_event_;
  std::mutex mutex_;
  std::string call_;  // The last one, by id.
  std::vector<std::string> files_;
  Json steps_ = {{"files", Json::array()}, {"calls", Json::object()}};
  std::set<std::string> masked_;
  std::size_t requests_ = 0;
  std::size_t bytes_ = 0;
};

class Outflow::Guard final : public ChatModel {
 public:
  Guard(std::unique_ptr<ChatModel> model, ModelChoice choice, std::shared_ptr<Account> account)
      : model_(std::move(model)), choice_(std::move(choice)), account_(std::move(account)) {}

  std::string name() const override { return model_->name(); }
  bool is_local() const override { return false; }
  int context_tokens() const override { return model_->context_tokens(); }
  std::optional<bool> calls_tools() const override { return model_->calls_tools(); }
  ModelFacts facts() const override {
    ModelFacts facts = model_->facts();
    const ModelPreferences own = preferences_of(account_->app, choice_);
    if (!facts.prices && own.input_price && own.output_price) {
      facts.prices = {*own.input_price, *own.output_price};
    }
    return facts;
  }

  // Reasoning and signatures came from the provider, which wants them back unchanged.
  Reply stream(const ChatRequest& request, const std::function<void(const Delta&)>& on_delta,
               const std::stop_token& stop) override {
    ChatRequest safe = request;
    for (Message& message : safe.messages) {
      message.text = account_->masked(message.text);
      for (ToolCall& call : message.tool_calls) call.arguments = account_->masked(call.arguments);
    }
    Reply reply = model_->stream(safe, on_delta, stop);
    reply.usage.dollars = cost_of(account_->app, choice_, reply.usage);
    return reply;
  }

 private:
  const std::unique_ptr<ChatModel> model_;
  const ModelChoice choice_;
  const std::shared_ptr<Account> account_;
};

Outflow::Outflow(App& app, std::string conversation, std::string turn, EventSink on_event)
    : account_(std::make_shared<Account>(app, std::move(conversation), std::move(turn),
                                         std::move(on_event))) {}

std::unique_ptr<ChatModel> Outflow::reach(const ModelChoice& choice, ModelOptions options,
                                          const std::stop_token& stop) const {
  options.on_send = [account = account_](const std::string& url, std::string_view body) {
    account->log(Sent::Kind::model, url, body);
  };
  std::unique_ptr<ChatModel> model = reach_model(account_->app, choice, options, stop);
  if (model->is_local()) return model;
  return std::make_unique<Guard>(std::move(model), choice, account_);
}

std::string Outflow::release_to_agent(const std::string& agent, std::string_view prompt) const {
  std::string safe = account_->masked(prompt);
  account_->log(Sent::Kind::agent, agent, safe);
  return safe;
}

void Outflow::watch(const Event& event) const {
  if (event.kind == Event::Kind::call) account_->start_call(event.details->at("id"));
  if (event.kind != Event::Kind::sources) return;
  for (const Source& source : event.sources) account_->add_file(source.span.note->path, true);
}

void Outflow::add_files(std::span<const std::string> paths) const {
  for (const std::string& path : paths) account_->add_file(path, false);
}

std::unique_ptr<ChatModel> background_model(App& app, const ModelChoice& choice,
                                            const ModelOptions& options,
                                            const std::stop_token& stop) {
  if (is_known_remote(app, choice)) return nullptr;
  std::unique_ptr<ChatModel> model = reach_model(app, choice, options, stop);
  return model->is_local() ? std::move(model) : nullptr;
}

}  // namespace ibid
