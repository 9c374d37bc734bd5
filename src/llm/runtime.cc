#include "llm/runtime.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>

#include "base/error.h"
#include "llm/backlog_worker.h"
#include "llm/engine.h"
#include "llm/runtime_client.h"

namespace ibid {
namespace {

using std::chrono::seconds;

constexpr Millis kTick{200};
// Long enough for the command that started the runtime to reach it.
constexpr seconds kLinger{2};
constexpr seconds kLongestKeep = std::chrono::years(1);

Path lock_file(const Home& home) { return home.runtime / "runtime.lock"; }

ino_t inode_of(const Path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

struct Lease {
  Path models;
  std::string model;
  seconds keep;
  bool granted = false;
  bool prompt_read = false;
};

struct Client {
  Channel channel;
  std::optional<Lease> lease;
};

// All but the backlog happens on one thread, so the engine is never started at low priority.
class Runtime {
 public:
  Runtime(const Home& home, const RuntimeCallbacks& callbacks, FileLock lock)
      : home_(home),
        lock_(std::move(lock)),
        lock_inode_(inode_of(lock_file(home))),
        backlog_(home, callbacks) {}

  void run(const std::stop_token& stop) {
    // A request is written before its sender tries the socket. So one more look, after the socket
    // has closed, finds every request whose sender counted on this runtime.
    do {
      serve(Listener(runtime_socket(home_)), stop);
      if (must_end(stop)) return dismiss_askers();
      backlog_.advance();
    } while (backlog_.vault());
  }

 private:
  bool must_end(const std::stop_token& stop) const {
    return told_to_stop_ || stop.stop_requested() || inode_of(lock_file(home_)) != lock_inode_;
  }

  // Or they would take it for a crash, and start the next runtime.
  void dismiss_askers() const {
    for (const Client& client : clients_) {
      if (client.lease) client.channel.send({"failed", "the background process was stopped"});
    }
  }

  void serve(const Listener& listener, const std::stop_token& stop) {
    const auto stay_until = Clock::now() + kLinger;
    while (!must_end(stop)) {
      backlog_.advance();
      while (auto channel = listener.try_accept()) clients_.push_back({std::move(*channel)});
      tend_engine();
      for (auto client = clients_.begin(); client != clients_.end();) {
        client = hear(*client) ? std::next(client) : clients_.erase(client);
      }
      if (told_to_stop_) return;
      grant_lease(stop);
      if (!engine_ && !backlog_.vault() && clients_.empty() && Clock::now() > stay_until) return;
      bound_log(runtime_log(home_));
      bound_log(engine_log(runtime_engine_folder(home_)));

      std::vector<int> watched{listener.descriptor()};
      for (const Client& client : clients_) watched.push_back(client.channel.descriptor());
      wait_for_input(watched, kTick);
    }
  }

  // False once the client has gone.
  bool hear(Client& client) {
    while (const auto message = client.channel.try_receive()) {
      const std::string verb = message->empty() ? "" : message->front();
      if (verb == "stop") told_to_stop_ = true;
      if (verb == "restart") end_engine("it had stalled");
      if (verb == "status") client.channel.send(status());
      if (verb == "read" && client.lease) {
        client.lease->prompt_read = true;
        if (engine_) loaded_ = client.lease->model;
      }
      if (verb == "lease" && message->size() == 4) {
        if (first_in_line() != nullptr) client.channel.send({"queued"});
        const seconds keep(std::strtoll((*message)[3].c_str(), nullptr, 10));
        client.lease = {(*message)[1], (*message)[2], std::clamp(keep, seconds(0), kLongestKeep)};
      }
    }
    if (!client.channel.is_closed()) return true;
    if (client.lease && client.lease->granted) {
      unload_at_ = Clock::now() + client.lease->keep;
      if (!client.lease->prompt_read) end_engine("its prompt was given up");
    }
    return false;
  }

  // The holder of the engine if there is one, else the next to get it.
  Client* first_in_line() {
    Client* first = nullptr;
    for (Client& client : clients_) {
      if (client.lease && (first == nullptr || client.lease->granted)) first = &client;
    }
    return first;
  }

  void grant_lease(const std::stop_token& stop) {
    Client* next = first_in_line();
    if (next == nullptr || next->lease->granted) return;
    Lease& lease = *next->lease;
    if (engine_ && engine_->models() != lease.models) end_engine("the models are elsewhere now");
    try {
      if (!engine_) engine_.emplace(lease.models, runtime_engine_folder(home_), stop);
    } catch (const Error& error) {
      log_event(error.what());
      next->channel.send({"failed", error.what()});
      next->lease.reset();
      return;
    }
    lease.granted = true;
    next->channel.send({"granted", engine_->url(), loaded_ == lease.model ? "warm" : "cold"});
  }

  void tend_engine() {
    if (engine_ && !engine_->is_running()) end_engine("its server crashed");
    if (first_in_line() == nullptr && Clock::now() >= unload_at_) end_engine("it was idle");
  }

  void end_engine(std::string_view reason) {
    if (!engine_) return;
    engine_.reset();
    loaded_.clear();
    log_event(formatted("ended the engine: {}", reason));
  }

  Fields status() {
    const Client* asker = first_in_line();
    const seconds left = asker != nullptr ? asker->lease->keep
                                          : std::chrono::ceil<seconds>(unload_at_ - Clock::now());
    return {std::to_string(getpid()), loaded_,
            std::to_string(engine_ ? std::max(left, seconds(0)).count() : 0),
            asker != nullptr ? "1" : "0", backlog_.vault().value_or("")};
  }

  const Home& home_;
  // These end from the last to the first: whoever asked for the stop sees its connection close
  // only when the engine, the backlog and the lock have gone.
  std::list<Client> clients_;
  FileLock lock_;
  ino_t lock_inode_;
  BacklogWorker backlog_;
  std::optional<Engine> engine_;
  std::string loaded_;
  Clock::time_point unload_at_;
  bool told_to_stop_ = false;
};

}  // namespace

void run_runtime(const Home& home, const RuntimeCallbacks& callbacks, const std::stop_token& stop) {
  std::filesystem::current_path("/");  // Keeps no folder of the user's busy.
  // Whoever starts the runtime makes its folder, so a Home that was deleted since stays deleted.
  while (std::filesystem::exists(home.runtime) && !stop.stop_requested()) {
    if (auto lock = FileLock::try_take(lock_file(home))) {
      return Runtime(home, callbacks, std::move(*lock)).run(stop);
    }
    // A holder of the lock that does not listen is starting or leaving.
    if (Channel::open(runtime_socket(home))) return;
    std::this_thread::sleep_for(Millis(10));
  }
}

}  // namespace ibid
