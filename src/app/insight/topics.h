#pragma once

#include "app/turns/off_limits.h"
#include "insight/topics/topics.h"

namespace ibid {

bool wants_topics(const OpenVault& vault);

// Of the index as it is, with the vectors that exist; runs no model. Instant unless notes have
// changed. Nothing that `off_limits` covers is named or counted. With the setting off, there are
// none.
std::shared_ptr<const Topics> topics_of(OpenVault& vault, const Monitor& monitor,
                                        const OffLimits& off_limits = {});

// Whether topics_of() has nothing to work out.
bool has_current_topics(OpenVault& vault);

// Each topic with its count and its first `notes_each` notes, by path and title.
Json topics_json(OpenVault& vault, const Topics& topics, std::size_t notes_each);
// The same of one, with its summary if it has one.
Json topic_json(OpenVault& vault, const Topic& topic, std::size_t notes);

}  // namespace ibid
