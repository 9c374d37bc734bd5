#pragma once

#include "app/turns/research.h"

namespace ibid {

// What an agent's new session is told first: where it is, and the conversation so far.
std::string agent_briefing(const History& history, const OpenVault& vault);

// The question, with the mode and what the user points at.
std::string agent_request(std::string_view question, const Reach& reach,
                          const Assistance& assistance, bool may_change);

}  // namespace ibid
