#pragma once

#include "app/turns/research.h"

namespace ibid {

// Hands the question to an external agent, which runs in the first vault's folder for this turn
// only. What it changes there becomes the task `assistance.task`, however the turn ends.
Answer ask_agent(App& app, const History& history, std::string_view question, const Reach& reach,
                 const Assistance& assistance, const ModelChoice& choice,
                 const ModelOptions& options, const EventSink& on_event, const Monitor& monitor);

}  // namespace ibid
