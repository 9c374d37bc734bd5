#pragma once

#include "store/preferences.h"
#include "tools/tool.h"

namespace ibid {

inline constexpr std::string_view kChangeSetting = "change_setting";
inline constexpr std::string_view kSetAgentProgram = "set_agent_program";

// The value as it is stored. Throws Fault::usage, saying what is allowed. A setting that is no
// preference passes as it is.
std::string checked_preference(const Setting& setting, std::string_view value);

// "[the settings](ibid://settings/SECTION)".
std::string settings_link(std::string_view section);

// The programs that external agents are started by.
struct AgentPrograms {
  // Throws Fault::usage unless there is such an agent and `program` is a bare name. Gives the
  // agent's label and its present program.
  std::function<std::pair<std::string, std::string>(std::string_view agent,
                                                    std::string_view program)>
      check;
  std::function<void(std::string_view agent, std::string_view program)> set;
};
// Without them, it refuses every call.
Tool agent_program_tool(AgentPrograms programs = {});

}  // namespace ibid
