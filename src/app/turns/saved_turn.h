#pragma once

#include "app/turns/scopes.h"
#include "app/turns/turn_log.h"

namespace ibid {

struct TurnSetting {
  VaultFinder find_vault;
  std::optional<ModelChoice> model;  // Nothing for a quoted answer.
  ModelOptions model_options;
  EventSink on_event;  // Optional; the log gets every event anyway.
  Monitor monitor;
  bool mode_is_chosen = false;
  Guidance guidance;
  // Optional. Just before the log ends: whether nothing is left undone.
  std::function<void(bool completed)> on_ending;
};

// Answers the log's question with the turns before it as history, and ends the log however that
// goes. A failure or a stop is thrown after it has been recorded.
Answer run_saved_turn(App& app, TurnLog& log, const TurnFiles& files, const TurnSetting& setting);

}  // namespace ibid
