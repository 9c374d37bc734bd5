#include "llm/server_testing.h"

#include <httplib.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "base/home.h"
#include "base/text.h"

namespace ibid::testing {

struct ScriptedServer::State {
  httplib::Server server;
  std::thread thread;
  int port = 0;
  std::atomic<bool> ending = false;
  std::mutex mutex;
  std::map<std::string, std::vector<Scripted>> script;
  std::map<std::string, std::vector<Seen>> seen;

  Scripted next_reply(const httplib::Request& request) {
    const std::scoped_lock lock(mutex);
    Seen one{request.path, request.body, request.target, {}, request.remote_port};
    for (const auto& [name, value] : request.headers) one.headers[ascii_lower(name)] = value;
    seen[request.path].push_back(std::move(one));
    std::vector<Scripted>& replies = script[request.path];
    if (replies.empty()) return {.status = 404, .sized = true};
    Scripted reply = replies.front();
    if (replies.size() > 1) replies.erase(replies.begin());
    return reply;
  }

  void answer(const httplib::Request& request, httplib::Response& response) {
    const Scripted reply = next_reply(request);
    // Left unset, the status follows the request's Range header.
    if (reply.status != 200) response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (reply.sized) return response.set_content(join(reply.pieces, ""), "application/json");
    response.set_chunked_content_provider("text/event-stream", [=, this](auto, auto& sink) {
      for (const std::string& piece : reply.pieces) sink.write(piece.data(), piece.size());
      while (reply.then == Scripted::Then::keep_silent && !ending) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
      if (reply.then == Scripted::Then::end) sink.done();
      return reply.then == Scripted::Then::end;
    });
  }
};

Scripted plain(const std::string& body, int status) {
  return {.pieces = {body}, .status = status, .sized = true};
}

std::vector<std::string> cut_anywhere(std::string_view text, std::mt19937& random) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    pieces.emplace_back(text.substr(0, 1 + random() % 9));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

ScriptedServer::ScriptedServer() : state_(std::make_unique<State>()) {
  const auto answer = [this](const auto& request, auto& response) {
    state_->answer(request, response);
  };
  state_->server.Get(".*", answer).Post(".*", answer).set_keep_alive_max_count(1);
  state_->server.set_tcp_nodelay(true);
  state_->server.new_task_queue = [] { return new httplib::ThreadPool(3); };
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->thread = std::thread([this] { state_->server.listen_after_bind(); });
  state_->server.wait_until_ready();
}

ScriptedServer::~ScriptedServer() {
  state_->ending = true;
  state_->server.stop();
  state_->thread.join();
}

std::string ScriptedServer::url() const {
  return "http://127.0.0.1:" + std::to_string(state_->port);
}

void ScriptedServer::keep_connections() { state_->server.set_keep_alive_max_count(100); }

void ScriptedServer::on(const std::string& path, std::vector<Scripted> replies) {
  const std::scoped_lock lock(state_->mutex);
  state_->script[path] = std::move(replies);
}

std::vector<Seen> ScriptedServer::seen(const std::string& path) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->seen[path];
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : restore_([name, old = environment(name)] {
        if (old) setenv(name, old->c_str(), 1);
        if (!old) unsetenv(name);
      }) {
  setenv(name, value.c_str(), 1);
}

}  // namespace ibid::testing
