#pragma once

#include <span>

#include "insight/topics/topics.h"

namespace ibid {

// Gives each of these topics the keywords that set its notes apart from the other `counted` ones
// (by number), spelled as its notes spell them, and a label of the first few. Those in the label
// stay while they are among the best, so that a label does not flicker.
void label_topics(std::span<Topic* const> topics, const Snapshot& snapshot,
                  const std::vector<bool>& counted, const Monitor& monitor);

}  // namespace ibid
