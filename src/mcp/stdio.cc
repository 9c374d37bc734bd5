#include "mcp/stdio.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/vaults/editing.h"
#include "connectors/mcp_wire.h"
#include "mcp/running_app.h"
#include "mcp/server.h"

namespace ibid::mcp {
namespace {

// Clients start servers in any folder, which must not become a vault by accident.
Path vault_to_serve(App& app, const std::optional<Path>& named) {
  Path root = app.vault_root(named);
  if (!named && !app.registered(root)) {
    fail(Fault::usage, "{} is in no vault; name one with --vault", root.native());
  }
  return root;
}

// So that the first call finds the work done. If this fails, so does that call, and it says why.
void prepare(const std::stop_token& stop, OpenVault& vault) {
  try {
    recover_changes(vault.app().home(), vault);
    vault.freshen({.stop = stop});
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) std::fputs(formatted("ibid: {}\n", error.what()).c_str(), stderr);
  }
}

class Connection {
 public:
  // Whatever a library prints goes to standard error from here on.
  explicit Connection(Host host)
      : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)), session_(std::move(host)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGPIPE, SIG_IGN);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Calls that need nobody are finished, so that a script may send its requests and hang up.
  ~Connection() { calls_.clear(); }

  void read_all(const std::stop_token& stop) {
    LineReader lines(STDIN_FILENO);
    while (true) {
      try {
        const auto line = lines.next(stop);
        if (!line) return;
        start(session_.take(parse_json(*line, "the message")), stop);
      } catch (const Error& error) {
        if (error.fault() == Fault::cancelled) return;
        if (error.fault() == Fault::io) throw;
        send(error_reply({}, error.fault() == Fault::limit ? kInvalidRequest : kParseError,
                         error.what()));
      }
    }
  }

 private:
  struct Call {
    std::atomic<bool> over = false;
    std::jthread thread;
  };

  void start(Session::Exchange exchange, const std::stop_token& stop) {
    if (!exchange.is_slow) return send(exchange.finish({}, stop));
    calls_.remove_if([](const Call& call) { return call.over.load(); });
    Call& call = calls_.emplace_back();
    call.thread = std::jthread([this, &call, stop, exchange = std::move(exchange)]() mutable {
      send(std::exchange(exchange, {}).finish(std::bind_front(&Connection::send, this), stop));
      call.over = true;
    });
  }

  void send(const Json& reply) {
    if (reply.is_null()) return;
    const std::string line = json_text(reply) + "\n";
    std::unique_lock lock(writing_);
    try {
      write_all(output_, line, "standard output");
    } catch (const Error&) {
      lock.unlock();
      session_.cancel_all();
    }
  }

  const Descriptor output_;
  std::mutex writing_;
  Session session_;
  std::list<Call> calls_;
};

}  // namespace

void serve_stdio(const Home& home, const std::optional<Path>& vault, bool allow_writes,
                 const std::stop_token& stop) {
  App app(home);
  const auto open = std::make_shared<OpenVault>(app, vault_to_serve(app, vault));
  open->index().watch();
  const std::jthread indexer(prepare, std::ref(*open));

  const std::stop_source hung_up;
  const auto approver = [&](const std::string& client) {
    return approver_in_app(home, client, hung_up.get_token());
  };
  Connection connection({[&] { return std::vector{open}; }, approver, allow_writes});
  connection.read_all(stop);
  std::stop_source(hung_up).request_stop();
}

}  // namespace ibid::mcp
