#pragma once

#include <span>

#include "chat/task.h"
#include "store/conversations.h"

// What later turns make of an earlier one's calls.
namespace ibid {

// A line for each call and each thing that the user added, without results.
std::string short_record(const TurnRecord& task);

std::vector<EarlierCall> calls_to_recall(const TurnRecord& task);

// By a limit, a stop or a failure.
bool was_interrupted(const TurnRecord& task);
// Such a turn is no part of the history, so "Continue" means the one before it.
bool came_to_nothing(const TurnRecord& turn);

// Where the task moved that note; an empty path if it deleted it.
std::optional<std::string> moved_by(const TurnRecord& task, const NoteRef& note);

// Completes a new turn. A command runs in Change mode, "show me first" asks for a review, and
// "Continue" takes over what the interrupted task before it was given. Returns whether the mode is
// the user's choice.
bool settle_mode(Conversations& store, TurnRecord& turn, std::optional<Mode> chosen, Mode fallback);

}  // namespace ibid
