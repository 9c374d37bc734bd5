#pragma once

#include "app/assistant/assistance.h"

namespace ibid {

// Nothing unless the whole message asks to change one setting, in plain English. One of the closed
// list is then put on a card, with no model; for any other, the answer links to its screen.
std::optional<Answer> change_setting_in_words(std::string_view message,
                                              const Assistance& assistance,
                                              const EventSink& on_event,
                                              const std::stop_token& stop);

// One call that no model makes, with its card and its step in the turn. The turn must have a vault.
ToolResult call_directly(Tool tool, const Json& arguments, const Assistance& assistance,
                         const EventSink& on_event, const std::stop_token& stop);

// set_agent_program, for this app's agents.
Tool agent_program_tool_of(App& app);

}  // namespace ibid
