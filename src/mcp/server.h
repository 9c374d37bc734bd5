#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "mcp/tools.h"

namespace ibid::mcp {

// One client's side of the protocol, in either generation and over any transport. Safe on many
// threads. It must outlive its exchanges.
class Session {
 public:
  using Notify = std::function<void(const Json& message)>;
  struct Exchange {
    // Gives the reply: null for a notification, and for a request that was cancelled. `Notify`
    // may be null, and is called on another thread.
    std::function<Json(const Notify&, const std::stop_token&)> finish;
    bool is_slow = false;  // It may wait, so other messages must be taken meanwhile.
  };

  explicit Session(Host host) : tools_(std::move(host)) {}

  // Never waits. Changes are made in the order in which they were taken.
  Exchange take(const Json& message);
  void cancel_all();

 private:
  struct Running;

  Exchange take_one(const Json& message);
  Exchange take_batch(const Json& messages);
  Exchange take_request(const Json& id, const std::string& method, const Json& params);
  Exchange take_call(const Json& id, const Json& params, bool is_stateless);
  Json initialize(const Json& params);
  Json run(Running& call, const Notify& notify, const std::stop_token& stop);
  void cancel(const Json& id);

  ClientTools tools_;
  std::mutex mutex_;
  std::string client_;
  std::string version_;
  std::multimap<std::string, std::stop_source> running_;  // By the request's id as JSON.
};

// Whether the message is of the generation that has no handshake.
bool is_stateless(const Json& message);
// What a stateless request, or `initialize`, says that its sender is called; fit to be shown.
std::string client_name(const Json& params);
Json unsupported_version(const Json& id, std::string_view version);

}  // namespace ibid::mcp
