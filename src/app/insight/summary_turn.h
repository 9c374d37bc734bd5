#pragma once

#include "app/insight/insight_turn.h"

// See docs/summaries.md.
namespace ibid {

// The summary of a note or a folder. Before a model reads a folder the answer is only the plan, in
// the detail `summary_plan`; the next message may agree to it.
std::optional<Answer> answer_summary(const InsightTurn& turn);

// A question about the whole vault, from its topics, which the detail `topics` lists.
std::optional<Answer> answer_from_topics(const InsightTurn& turn);

}  // namespace ibid
