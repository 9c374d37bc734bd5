#pragma once

#include "app/insight/insight_turn.h"
#include "insight/briefs/briefing.h"

// The JSON is that of docs/briefings.md.
namespace ibid {

// The facts at once, and then a few sentences if there are facts and a model.
std::optional<Answer> answer_briefing(const InsightTurn& turn);

Briefing briefing_of(const BriefedVault& vault, const BriefRequest& request, std::size_t most);

Json to_json(const Briefing& briefing);
Json to_json(std::span<const BriefLine> lines);

}  // namespace ibid
