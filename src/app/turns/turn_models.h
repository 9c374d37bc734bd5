#pragma once

#include "app/privacy/outflow.h"
#include "app/turns/research.h"

// How a turn gets its model: one, several side by side, or a stand-by.
namespace ibid {

// Ready to answer: fitted to its context, guarded if it is remote, and watched if it is a local
// engine. If `compared` names any, it is a Comparison of those, and `choice` the strictest of them.
// `on_event` must outlive the model, and take events from any thread.
std::unique_ptr<ChatModel> open_turn_model(App& app, const Settings& settings,
                                           const Outflow& outflow, const ModelChoice& choice,
                                           std::span<const ModelChoice> compared,
                                           const ModelOptions& options, const EventSink& on_event,
                                           const std::stop_token& stop);

using Attempt =
    std::function<Answer(const std::optional<ModelChoice>& model, const EventSink& on_event)>;

// If the model fails before it has written or done anything, the stand-by models are tried in
// their order, each with a notice. None that is remote follows one that is local. A local server
// that turns out to hold only a small context is asked again with less, and remembered.
Answer with_stand_by(App& app, const Settings& settings, const std::optional<ModelChoice>& model,
                     const EventSink& on_event, const std::stop_token& stop,
                     const Attempt& attempt);

inline constexpr std::size_t kMostStandBy = 8;

// The setting stand-by. What is not the name of a chat model is left out.
std::vector<ModelChoice> stand_by_models(const Settings& settings);
// The value for that setting. Throws Fault::usage or Fault::limit.
std::string checked_stand_by(std::span<const std::string> names);

}  // namespace ibid
