#pragma once

#include "app/insight/topics.h"
#include "app/insight/upkeep.h"
#include "insight/summaries/plan.h"

// What the local model has written about each topic, in the background. See docs/summaries.md.
namespace ibid {

UpkeepJob topic_summaries_job();

// Whether the job is meant to summarise the topic at that place among the vault's.
bool is_worth_summarising(const Topic& topic, std::size_t place);

// Empty unless every note that was read for it is in `topic.notes`, and still says what it cites.
// So one that draws on a closed or ignored note is never given.
std::vector<SummaryPoint> topic_summary(OpenVault& vault, const Topic& topic);

// Its most typical notes that have any text.
std::vector<Gist> typical_notes(OpenVault& vault, const Topic& topic, std::size_t count);

}  // namespace ibid
