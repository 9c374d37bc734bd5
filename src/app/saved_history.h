#pragma once

#include "app/scopes.h"
#include "chat/history.h"

namespace ibid {

// The answered turns before this one, with the longest saved summary that is of just those. Left
// out, with a notice, is a turn that read a note that is now ignored, off limits or gone (it may
// have moved to an ignored folder), and any that may have learnt from it what a note of the first
// two kinds says. A note is not gone if all that the turn read of it is whole under another name.
History saved_history(App& app, const TurnRecord& turn, const VaultFinder& find_vault,
                      const OffLimits& off_limits, const EventSink& on_event,
                      const Monitor& monitor);

}  // namespace ibid
