#include "cli/connection_commands.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/connections/connection_report.h"
#include "app/web/web_service.h"
#include "base/error.h"
#include "cli/interrupt.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"
#include "store/keyring.h"

namespace ibid::cli {
namespace {

void tell_all(const Notices& notices) {
  for (const std::string& notice : notices) tell(notice, Style::caution);
}

std::string summary(const SavedConnection& connection) {
  return formatted("{}, {}, {}", connection.url, connection.is_local() ? "local" : "remote",
                   key_text(connection));
}

int show_check(App& app, const SavedConnection& connection, const Call& call,
               const std::stop_token& stop) {
  show_status(formatted("Asking {}", connection.url));
  const ConnectionCheck check = check_connection(app, connection, stop);
  if (call.json) {
    Json json = to_json(connection);
    json.update(to_json(check));
    print_json(json);
  } else if (check.ok) {
    print(formatted("{}: {}{}.", connection.id, check.text,
                    check.models.empty() ? "" : ", such as " + check.models.front()));
  } else {
    tell(formatted("{}: {}", connection.id, check.text), Style::bad);
  }
  return check.ok ? 0 : 1;
}

std::string key_typed_for(std::string_view id, const std::stop_token& stop) {
  return checked_key(read_secret(formatted("Key for {}: ", id), stop));
}

int save_and_check(App& app, const ConnectionChange& change, const Call& call, bool checks,
                   const std::stop_token& stop) {
  tell_all(save_connection(app, change, stop));
  const SavedConnection saved = saved_connection(app, change.id);
  tell(formatted("Saved {}: {}.", saved.id, summary(saved)));
  if (checks) return show_check(app, saved, call, stop);
  if (call.json) print_json(to_json(saved));
  return 0;
}

// Brave Search is no model provider, but its key is kept like theirs.
int brave_key(App& app, const Call& call, const ConnectionCall& options,
              const std::stop_token& stop) {
  save_brave_key(app, options.removes_key ? "" : key_typed_for("Brave Search", stop), stop);
  tell(options.removes_key ? "The keyring has no key for Brave Search now."
                           : "Saved the key for Brave Search in the keyring.");
  if (call.json) print_json(web_search_json(app));
  return 0;
}

}  // namespace

int connection_add(const Call& call, const ConnectionCall& options) {
  App app(call.home);
  const Interrupt interrupt;
  ConnectionChange change{.id = call.text,
                          .provider = options.provider,
                          .url = options.address,
                          .key_variable = options.key_variable,
                          .allow_http = options.allow_http,
                          .remote = options.remote};
  if (options.reads_key) change.key = key_typed_for(call.text, interrupt.token());
  return save_and_check(app, change, call, !options.no_check, interrupt.token());
}

int connection_key(const Call& call, const ConnectionCall& options) {
  App app(call.home);
  const Interrupt interrupt;
  if (call.text == "brave" &&
      !std::ranges::contains(saved_connections(app), call.text, &SavedConnection::id)) {
    return brave_key(app, call, options, interrupt.token());
  }
  ConnectionChange change{.id = saved_connection(app, call.text).id,
                          .key = "",
                          .key_variable = "",
                          .allow_http = options.allow_http};
  if (!options.removes_key) change.key = key_typed_for(call.text, interrupt.token());
  return save_and_check(app, change, call, !options.no_check && !options.removes_key,
                        interrupt.token());
}

int connection_list(const Call& call) {
  App app(call.home);
  const std::vector<SavedConnection> connections = saved_connections(app);
  for (const SavedConnection& connection : connections) {
    if (call.json) {
      print_json(to_json(connection));
    } else {
      write(stdout, formatted("{:<14} ", connection.id), Style::bold);
      print(summary(connection));
    }
  }
  if (connections.empty() && !call.json) tell("There are none; see `ibid connection add --help`.");
  return 0;
}

int connection_check(const Call& call) {
  App app(call.home);
  const Interrupt interrupt;
  int status = 0;
  for (const SavedConnection& connection :
       call.text.empty() ? saved_connections(app) : std::vector{saved_connection(app, call.text)}) {
    status |= show_check(app, connection, call, interrupt.token());
  }
  return status;
}

int connection_remove(const Call& call) {
  App app(call.home);
  tell_all(remove_connection(app, call.text));
  tell(formatted("Removed {}.", call.text));
  return 0;
}

}  // namespace ibid::cli
