#pragma once

#include "app/turns/scopes.h"

namespace ibid {

// The turn's chosen notes. More than a few are searched, and come in the order in which they fit
// the question. Of hundreds only the best are given, and a notice says so.
std::vector<NoteRef> notes_to_read(const TurnRecord& turn, const VaultFinder& find_vault,
                                   const OffLimits& off_limits, const EventSink& on_event);

}  // namespace ibid
