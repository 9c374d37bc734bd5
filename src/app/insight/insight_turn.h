#pragma once

#include "app/turns/research.h"

namespace ibid {

// A message that may be about the whole vault, once its vaults are fresh.
struct InsightTurn {
  App& app;
  std::string_view question;
  const History& history;
  const Reach& reach;  // Nothing that its `off_limits` covers may be named or counted.
  const Assistance& assistance;
  const TurnContext& context;  // Its model has no tools, and it finds no evidence.
  const Monitor& monitor;
};

// Nothing unless it asks for a briefing, an exact list, a summary or the vault's themes.
std::optional<Answer> answer_by_insight(const InsightTurn& turn);

}  // namespace ibid
