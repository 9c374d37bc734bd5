#pragma once

#include <span>

#include "app/app.h"
#include "app/turns/ask.h"

// Which models a turn compares, and which of their answers a conversation goes on with.
namespace ibid {

inline constexpr std::size_t kMostCompared = 6;

// Throws Fault::usage or Fault::limit unless they are several different chat models.
std::vector<ModelChoice> comparable_models(std::span<const std::string> names);
// The one that may read least. The turn is prepared as if for it alone.
ModelChoice strictest_of(App& app, std::span<const ModelChoice> models);

// The details with which a turn starts, and the models that they name; none for a usual turn.
std::string starting_details(std::span<const ModelChoice> compared);
std::vector<ModelChoice> compared_in(const TurnRecord& turn);
// The starting details for a question, or a rerun. For a comparison it also sets `ask.model`.
std::string plan_comparison(App& app, Ask& ask);

// Makes that answer, counted from 0, the turn's own, which later questions build on, and its model
// the conversation's.
TurnRecord continue_with(App& app, std::string_view turn, std::size_t answer);

}  // namespace ibid
