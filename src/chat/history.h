#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "chat/event.h"
#include "chat/prompt.h"

namespace ibid {

struct Summary {
  std::size_t exchanges = 0;  // How many it covers, from the first.
  std::string text;
};

// What came before a question.
struct History {
  std::vector<Exchange> exchanges;
  std::vector<std::string> asked;  // What each turn searched for, for follow-ups.
  Summary summary;
  std::function<void(const Summary&)> keep_summary;  // Gets each new one.
};

// What the model is told of the history, beside `evidence_bytes` of excerpts. When that is too
// much, the model first summarises the older exchanges, several at a time, so that it seldom has
// to. If that fails, a notice says so and the newest exchanges are told.
std::vector<Exchange> recall(const History& history, ChatModel& model, const PromptBudget& budget,
                             std::size_t evidence_bytes, const EventSink& on_event,
                             const std::stop_token& stop);

}  // namespace ibid
