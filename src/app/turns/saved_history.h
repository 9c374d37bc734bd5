#pragma once

#include "app/turns/scopes.h"
#include "chat/history.h"

namespace ibid {

enum class Standing { readable, gone, barred };  // Each is worse than the one before.

// Whether what was once read in this note may reach a prompt. Barred is ignored or off limits.
Standing standing_of(OpenVault& vault, std::string_view path, const OffLimits& off_limits);

struct SavedHistory {
  History history;
  // The turn's own; or, for "Continue", that of the interrupted task, with its calls so far.
  std::string question;
  std::vector<EarlierCall> calls;
};

// The answered turns before this one, with the longest saved summary that is of just those. Left
// out, with a notice, is a turn that read a note that is now ignored, off limits or gone (it may
// have moved to an ignored folder), and any that may have learnt from it what a note of the first
// two kinds says. A note is not gone if all that the turn read of it is whole under another name.
// A card of notes is no exchange with the model; only its subject is passed on, for follow-ups.
// Of a task's calls, only a short record is.
SavedHistory saved_history(App& app, const TurnRecord& turn, const VaultFinder& find_vault,
                           const OffLimits& off_limits, const EventSink& on_event,
                           const Monitor& monitor);

}  // namespace ibid
