#include "cli/agent_commands.h"

#include <array>
#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/interrupt.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

void show(const Call& call, const AgentState& state) {
  if (call.json) return print_json(to_json(state));
  constexpr std::array kWords = {"Not installed", "Off", "Sign-in required", "Ready"};
  write(stdout, formatted("{:<19}{:<13}", "agent:" + state.name, state.label));
  print(kWords.at(std::to_underlying(state.kind)),
        state.kind == AgentState::Kind::ready ? Style::good : Style::plain);
  if (!state.advice.empty()) print("  " + state.advice, Style::dim);
}

bool acknowledges(const AgentState& state) {
  if (!has_keyboard()) {
    fail(Fault::usage, "there is no terminal in which to ask; add --acknowledge to agree to that");
  }
  write(stderr, formatted("Enable {}? [y/N] ", state.label));
  const std::string answer = ascii_lower(typed_line(Clock::time_point::max(), {}).line);
  return answer == "y" || answer == "yes";
}

}  // namespace

int agent_list(const Call& call) {
  App app(call.home);
  for (const AgentState& state : agent_states(app)) show(call, state);
  return 0;
}

int agent_enable(const Call& call) {
  App app(call.home);
  const AgentState state = agent_state(app, call.text);
  tell(kAgentTerms, Style::caution);
  if (!call.yes && !acknowledges(state)) {
    tell("Nothing was changed.");
    return 1;
  }
  enable_agent(app, call.text);
  show(call, agent_state(app, call.text));
  return 0;
}

int agent_disable(const Call& call) {
  App app(call.home);
  disable_agent(app, call.text);
  return 0;
}

int agent_program(const Call& call) {
  App app(call.home);
  const bool is_relative = call.value.contains('/') && !call.value.starts_with('~');
  set_agent_program(app, call.text,
                    is_relative ? std::filesystem::absolute(call.value).native() : call.value);
  show(call, agent_state(app, call.text));
  return 0;
}

int agent_check(const Call& call) {
  App app(call.home);
  const Interrupt interrupt;
  const AgentState state = check_agent(app, call.text, interrupt.token());
  show(call, state);
  return state.kind == AgentState::Kind::ready ? 0 : 1;
}

}  // namespace ibid::cli
