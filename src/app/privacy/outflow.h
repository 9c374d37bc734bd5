#pragma once

#include <memory>
#include <span>

#include "app/app.h"
#include "chat/event.h"

namespace ibid {

// What one turn sends to models that are not on this machine. It keeps the
// turn's detail `sent` (docs/privacy.md) up to date. Copies share one account, and are
// safe on many threads if `on_event` is.
class Outflow {
 public:
  // Outside a saved turn the ids are empty, and `on_event` may be null.
  explicit Outflow(App& app, std::string conversation = {}, std::string turn = {},
                   EventSink on_event = {});

  // The one way to a model that is to be told anything. A local one comes as it is. For any other,
  // credentials are masked, each body is logged before it is sent, and the reply has its cost.
  std::unique_ptr<ChatModel> reach(const ModelChoice& choice, ModelOptions options,
                                   const std::stop_token& stop) const;

  // For an external agent: masks the prompt, logs it, and returns what may be sent.
  std::string release_to_agent(const std::string& agent, std::string_view prompt) const;

  // These learn which files the next request holds: from the events `sources` and `call`, and from
  // what the last call's result told.
  void watch(const Event& event) const;
  void add_files(std::span<const std::string> paths) const;

 private:
  class Account;
  class Guard;
  std::shared_ptr<Account> account_;
};

// The model for work that the user has not just asked for, such as warming. Null unless it runs on
// this machine; a hosted one is not even contacted.
std::unique_ptr<ChatModel> background_model(App& app, const ModelChoice& choice,
                                            const ModelOptions& options,
                                            const std::stop_token& stop);

}  // namespace ibid
