#include "app/insight/insight_turn.h"

namespace ibid {

std::optional<Answer> answer_by_insight(const InsightTurn& turn) {
  using Answerer = std::optional<Answer> (*)(const InsightTurn&);
  // The first that takes the message answers it.
  for (const Answerer answerer : std::initializer_list<Answerer>{}) {
    if (auto answer = answerer(turn)) return answer;
  }
  return std::nullopt;
}

}  // namespace ibid
