#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/app.h"
#include "connectors/acp_client.h"

namespace ibid {

// All that differs between the agents.
struct AgentRow {
  std::string_view name;
  std::string_view label;
  std::string_view program;
  std::vector<std::string> arguments;
  // Of each, the first that it offers is taken. None switches its own safeguards off.
  std::vector<std::string_view> reading_modes;
  std::vector<std::string_view> changing_modes;
  std::vector<const char*> variables;  // Where it keeps its settings; never a key.
  std::string_view install;
  std::string_view sign_in;
};

std::span<const AgentRow> agent_rows();
// Throws Fault::usage, listing the names.
const AgentRow& agent_row(std::string_view name);

// Throws Fault::usage unless it is enabled, and Fault::not_found unless it is installed.
acp::Launch launch_of(App& app, const AgentRow& row, const Path& folder);
// Once no agent is enabled, deletes the copies of the vaults that were kept for Undo.
void discard_unused_copies(App& app);
void note_sign_in(App& app, const AgentRow& row, bool is_required);
bool is_enabled(App& app, const AgentRow& row);

}  // namespace ibid
