#include "server/serve.h"

#include <sodium.h>

#include <array>
#include <cstdio>
#include <thread>

#include "app/model_desk.h"
#include "app/turns/turns.h"
#include "app/vaults/live_vault.h"
#include "app/vaults/workspace.h"
#include "base/text.h"
#include "mcp/http.h"
#include "mcp/running_app.h"
#include "server/agent_routes.h"
#include "server/brief_routes.h"
#include "server/compare_routes.h"
#include "server/connection_routes.h"
#include "server/graph_routes.h"
#include "server/help_routes.h"
#include "server/http_server.h"
#include "server/mcp_routes.h"
#include "server/privacy_routes.h"
#include "server/problem_routes.h"
#include "server/query_routes.h"
#include "server/topic_routes.h"
#include "server/web_search_routes.h"
#include "server/workspace_routes.h"

namespace ibid {
namespace {

// Kept, so that open tabs and clients' settings outlive a restart.
std::string access_token(const Home& home, const char* name) {
  constexpr std::size_t kBytes = 24;
  const Path file = home.data / name;
  const FileLock lock = FileLock::take(home.data / "token.lock", {});
  std::string token(trim(read_file_if_present(file).value_or("")));
  if (token.size() == 2 * kBytes && std::ranges::all_of(token, is_alnum)) return token;
  if (sodium_init() < 0) fail(Fault::io, "this machine gives no random numbers");
  std::array<unsigned char, kBytes> random{};
  randombytes_buf(random.data(), random.size());
  token.resize(2 * kBytes);
  sodium_bin2hex(token.data(), token.size() + 1, random.data(), random.size());
  replace_file(file, token);
  return token;
}

// Some file systems hold no sockets, and the rest of the app works without one.
std::unique_ptr<mcp::CardDoor> open_card_door(const Home& home, CardDesk& cards) {
  try {
    return std::make_unique<mcp::CardDoor>(home, cards);
  } catch (const std::exception& error) {
    std::fputs(formatted("ibid: `ibid mcp` cannot ask here: {}\n", error.what()).c_str(), stderr);
    return nullptr;
  }
}

// The command line may add a vault, choose a model or change a setting meanwhile.
void follow_other_processes(const std::stop_token& stop, Workspace& workspace, Turns& turns) {
  while (!stop.stop_requested()) {
    try {
      pause_for(std::chrono::seconds(2), stop);
      turns.settings_changed();
      workspace.follow_store();
      workspace.settings_changed();
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) std::fputs(formatted("ibid: {}\n", error.what()).c_str(), stderr);
    }
  }
}

}  // namespace

void run_server(const Home& home, const ServeOptions& options,
                const std::function<void(const std::string& address)>& on_ready,
                const std::stop_token& stop) {
  App app(home);
  const AccessTokens tokens{access_token(home, "token"), access_token(home, "mcp-token")};
  Workspace workspace(app);
  const std::string start_vault = options.vault ? workspace.add(*options.vault)->vault().id() : "";
  ModelDesk models(app, workspace.feed());
  Turns turns(workspace);
  const auto card_door = open_card_door(home, workspace.cards());
  const std::jthread follower(follow_other_processes, std::ref(workspace), std::ref(turns));

  Router router;
  add_state_routes(router, workspace, models, turns, start_vault);
  add_note_routes(router, workspace);
  add_panel_routes(router, workspace);
  add_graph_routes(router, workspace);
  add_chat_routes(router, workspace, turns);
  add_keep_routes(router, workspace);
  add_card_routes(router, workspace);
  add_undo_routes(router, workspace);
  add_version_routes(router, workspace);
  add_file_routes(router, workspace);
  add_task_routes(router, workspace);
  add_query_routes(router, workspace);
  add_problem_routes(router, workspace);
  add_privacy_routes(router, workspace);
  add_agent_routes(router, workspace);
  add_compare_routes(router, workspace);
  add_web_search_routes(router, app);
  add_connection_routes(router, workspace);
  add_help_routes(router, workspace);
  add_topic_routes(router, workspace);
  add_brief_routes(router, workspace);
  add_dictation_routes(router, app);
  std::string site;
  add_mcp_routes(router, workspace, [&] { return site + "/mcp"; }, tokens.mcp);
  mcp::HttpEndpoint endpoint(workspace, start_vault);
  const auto listening = [&](int port) {
    site = formatted("http://127.0.0.1:{}", port);
    on_ready(formatted("{}/?token={}", site, tokens.app));
  };
  serve_http(router, endpoint, tokens, options.port, listening, stop);
}

}  // namespace ibid
