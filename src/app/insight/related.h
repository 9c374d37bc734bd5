#pragma once

#include "app/turns/off_limits.h"
#include "insight/graph/related.h"

namespace ibid {

// Of the index as it is, with the vectors that exist. Runs no model. Throws Fault::not_found for a
// path that is no indexed note.
std::vector<RelatedNote> notes_related_to(OpenVault& vault, std::string_view path,
                                          std::size_t limit, const OffLimits& off_limits = {});

}  // namespace ibid
