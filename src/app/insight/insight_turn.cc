#include "app/insight/insight_turn.h"

#include "app/insight/briefs.h"
#include "app/insight/queries.h"
#include "app/insight/summary_turn.h"
#include "document/dates/tokens.h"

namespace ibid {

std::optional<Answer> answer_by_insight(const InsightTurn& turn) {
  // In Change mode, "write a summary of Plan" and "consolidate Meetings" ask for a change.
  const Tokens words(turn.question);
  if (turn.assistance.mode == Mode::change &&
      words.is(words.is(0, "can could") ? 2 : 0, "write consolidate")) {
    return std::nullopt;
  }
  // The first that takes the message answers it.
  for (const auto answerer :
       {answer_briefing, answer_by_query, answer_summary, answer_from_topics}) {
    if (auto answer = answerer(turn)) return answer;
  }
  return std::nullopt;
}

}  // namespace ibid
