#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/app.h"
#include "base/json.h"

// The external agents that the user may enable, and then choose like a model.
namespace ibid {

// What the user agrees to in enabling one.
inline constexpr std::string_view kAgentTerms =
    "An external agent is another program, which works with its own file tools. It does not follow "
    "ibid's ignore rules or approvals, and can read any file that you can. What it reads goes to "
    "its provider, on your account there, and is not in ibid's log.";

struct AgentState {
  enum class Kind {
    not_installed,
    off,
    sign_in,  // Its last attempt was refused. It can be chosen, and tries again.
    ready,
  };

  std::string name;   // As in "agent:NAME".
  std::string label;  // For people.
  Kind kind = Kind::off;
  bool enabled = false;
  std::string program;  // A name or a path.
  std::string advice;   // What to do, unless it is ready. Commands are in backticks.
};

// All of them, enabled or not. Starts nothing.
std::vector<AgentState> agent_states(App& app);
// This and those below throw Fault::usage, listing the names, for one that is unknown.
AgentState agent_state(App& app, std::string_view name);

// Only after the user has agreed to kAgentTerms.
void enable_agent(App& app, std::string_view name);
void disable_agent(App& app, std::string_view name);

// Throws Fault::usage for a path, or anything else that is not a program's bare name.
void check_program_name(std::string_view program);
// A name to look for in PATH, or an absolute path; empty for the usual one. What a model proposes
// must pass check_program_name() first.
void set_agent_program(App& app, std::string_view name, std::string_view program);

// Starts an enabled agent in an empty folder, asks it nothing, and notes whether it is signed in.
AgentState check_agent(App& app, std::string_view name, const std::stop_token& stop);

Json to_json(const AgentState& state);

}  // namespace ibid
