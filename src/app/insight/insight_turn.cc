#include "app/insight/insight_turn.h"

#include "app/insight/briefs.h"
#include "app/insight/queries.h"
#include "app/insight/summary_turn.h"

namespace ibid {

std::optional<Answer> answer_by_insight(const InsightTurn& turn) {
  // The first that takes the message answers it.
  for (const auto answerer :
       {answer_briefing, answer_by_query, answer_summary, answer_from_topics}) {
    if (auto answer = answerer(turn)) return answer;
  }
  return std::nullopt;
}

}  // namespace ibid
