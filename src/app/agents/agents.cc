#include "app/agents/agents.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/agents/agent_table.h"
#include "app/vaults/writing.h"
#include "base/credentials.h"
#include "base/text.h"
#include "vault/checkpoint.h"

namespace ibid {
namespace {

constexpr Millis kTimeForCheck(30'000);
constexpr std::size_t kMaxNameBytes = 100;
constexpr std::array kSharedVariables = {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
                                         "XDG_CACHE_HOME",  "HTTPS_PROXY",   "https_proxy",
                                         "HTTP_PROXY",      "http_proxy",    "NO_PROXY",
                                         "no_proxy",        "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"};

// These are no `Setting`s, so that neither `ibid config` nor a model can enable an agent.
std::string key_of(const char* fact, const AgentRow& row) {
  return formatted("agent-{} {}", fact, row.name);
}

void set_fact(App& app, const char* fact, const AgentRow& row, std::string_view value) {
  const std::string key = key_of(fact, row);
  value.empty() ? app.store().unset_setting(key, "") : app.store().set_setting(key, "", value);
}

// An agent runs in the vault, where a relative entry would find a file that came with the notes.
std::vector<std::string> program_folders() {
  const std::string path = environment("PATH").value_or("/usr/bin:/bin");
  std::vector<std::string> folders;
  for (const std::string_view folder : split(path, ':')) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

std::optional<Path> find_program(const std::string& program) {
  for (const std::string& folder :
       program.starts_with('/') ? std::vector<std::string>{"/"} : program_folders()) {
    std::error_code absent;
    Path file = Path(folder) / program;
    if (is_regular_file(file, absent) && access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

AgentState state_of(App& app, const AgentRow& row) {
  using enum AgentState::Kind;
  AgentState state{
      .name = std::string(row.name),
      .label = std::string(row.label),
      .kind = ready,
      .enabled = is_enabled(app, row),
      .program =
          app.store().setting(key_of("program", row), "").value_or(std::string(row.program))};
  if (!find_program(state.program)) {
    state.kind = not_installed;
    state.advice = state.program == row.program
                       ? formatted("Install it with `{}`, or set its program.", row.install)
                       : formatted("There is no program `{}`; set another.", state.program);
  } else if (!state.enabled) {
    state.kind = off;
    state.advice =
        formatted("Enable it in the settings, or with `ibid agent enable {}`.", row.name);
  } else if (app.store().setting(key_of("sign-in", row), "")) {
    state.kind = sign_in;
    state.advice = row.sign_in;
  }
  return state;
}

}  // namespace

std::span<const AgentRow> agent_rows() {
  static const std::vector<AgentRow> kRows = {
      {.name = "claude-code",
       .label = "Claude Code",
       .program = "claude-agent-acp",
       .reading_modes = {"plan", "default"},
       .changing_modes = {"default"},
       .variables = {"CLAUDE_CONFIG_DIR"},
       .install = "npm install -g @agentclientprotocol/claude-agent-acp",
       .sign_in = "Run `claude` in a terminal, then `/login`."},
      {.name = "codex",
       .label = "Codex",
       .program = "codex-acp",
       .reading_modes = {"read-only"},
       .changing_modes = {"workspace-write", "auto", "agent"},
       .variables = {"CODEX_HOME"},
       .install = "npm install -g @agentclientprotocol/codex-acp",
       .sign_in = "Run `codex login` in a terminal."},
      {.name = "gemini",
       .label = "Gemini CLI",
       .program = "gemini",
       .arguments = {"--acp"},
       .reading_modes = {"plan", "default"},
       .changing_modes = {"default"},
       .variables = {"GEMINI_CLI_HOME", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
       .install = "npm install -g @google/gemini-cli",
       .sign_in = "Run `gemini` in a terminal, and choose how to sign in."},
      {.name = "opencode",
       .label = "OpenCode",
       .program = "opencode",
       .arguments = {"acp"},
       .reading_modes = {"plan"},
       .changing_modes = {"build"},
       .variables = {"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"},
       .install = "npm install -g opencode-ai",
       .sign_in = "Run `opencode auth login` in a terminal."}};
  return kRows;
}

const AgentRow& agent_row(std::string_view name) {
  std::vector<std::string> names;
  for (const AgentRow& row : agent_rows()) {
    if (row.name == name) return row;
    names.emplace_back(row.name);
  }
  fail(Fault::usage, "there is no agent {}; there are {}", name, join(names, ", "));
}

bool is_enabled(App& app, const AgentRow& row) {
  return app.store().setting(key_of("enabled", row), "").has_value();
}

void note_sign_in(App& app, const AgentRow& row, bool is_required) {
  set_fact(app, "sign-in", row, is_required ? "required" : "");
}

acp::Launch launch_of(App& app, const AgentRow& row, const Path& folder) {
  const AgentState state = state_of(app, row);
  const auto program = find_program(state.program);
  if (!program) fail(Fault::not_found, "{} is not installed. {}", row.label, state.advice);
  if (!state.enabled) fail(Fault::usage, "{} is not enabled. {}", row.label, state.advice);
  acp::Launch launch{.label = state.label,
                     .command = {*program},
                     .folder = folder,
                     .variables = {{"PATH", join(program_folders(), ":")}},
                     .patience = kTimeForCheck,
                     .blanked = mask_credentials};
  launch.command.append_range(row.arguments);
  const auto pass_on = [&](const char* name) {
    if (auto value = environment(name)) launch.variables[name] = *std::move(value);
  };
  std::ranges::for_each(kSharedVariables, pass_on);
  std::ranges::for_each(row.variables, pass_on);
  return launch;
}

std::vector<AgentState> agent_states(App& app) {
  std::vector<AgentState> states;
  for (const AgentRow& row : agent_rows()) states.push_back(state_of(app, row));
  return states;
}

AgentState agent_state(App& app, std::string_view name) { return state_of(app, agent_row(name)); }

void enable_agent(App& app, std::string_view name) {
  set_fact(app, "enabled", agent_row(name), "acknowledged");
}

void disable_agent(App& app, std::string_view name) {
  set_fact(app, "enabled", agent_row(name), "");
  discard_unused_copies(app);
}

void discard_unused_copies(App& app) {
  if (std::ranges::any_of(agent_rows(),
                          [&](const AgentRow& row) { return is_enabled(app, row); })) {
    return;
  }
  for (const VaultRecord& vault : app.store().vaults()) {
    // With its folder away, an interrupted turn cannot be settled.
    if (is_present(vault.root)) Checkpoint::discard_copy(writable(app.home(), vault));
  }
}

void check_program_name(std::string_view program) {
  const auto fits = [](char c) { return is_alnum(c) || std::string_view("-_.+").contains(c); };
  if (program.empty() || program.size() > kMaxNameBytes || !is_alnum(program.front()) ||
      !std::ranges::all_of(program, fits)) {
    fail(Fault::usage, "that is not a program's name: it may have no folder, space or arguments");
  }
}

void set_agent_program(App& app, std::string_view name, std::string_view program) {
  const AgentRow& row = agent_row(name);
  std::string value(trim(program));
  if (value.starts_with("~/")) value = user_folder() / value.substr(2);
  if (value.starts_with('/')) {
    if (value.contains('\0') || !find_program(value)) {
      fail(Fault::usage, "{} is not a program that can be run", value);
    }
  } else if (!value.empty()) {
    check_program_name(value);
  }
  set_fact(app, "program", row, value == row.program ? "" : value);
  note_sign_in(app, row, false);
}

AgentState check_agent(App& app, std::string_view name, const std::stop_token& stop) {
  const AgentRow& row = agent_row(name);
  const Path folder = std::filesystem::absolute(app.home().runtime / "agent-check");
  acp::Launch launch = launch_of(app, row, folder);
  make_private_folder(folder);
  try {
    acp::Agent(std::move(launch)).open_session("", stop);
    note_sign_in(app, row, false);
  } catch (const acp::SignInRequired&) {
    note_sign_in(app, row, true);
  }
  return state_of(app, row);
}

Json to_json(const AgentState& state) {
  constexpr std::array kNames = {"not_installed", "off", "sign_in", "ready"};
  return {{"name", state.name},
          {"label", state.label},
          {"state", kNames.at(std::to_underlying(state.kind))},
          {"enabled", state.enabled},
          {"program", state.program},
          {"advice", state.advice}};
}

}  // namespace ibid
