#pragma once

#include "base/clock.h"
#include "tools/approval.h"

namespace ibid::cli {

// Shows the card and reads its answer from the keyboard; see Approver.
Decision put_card(const Card& card, std::chrono::seconds patience, const std::stop_token& stop);

}  // namespace ibid::cli
