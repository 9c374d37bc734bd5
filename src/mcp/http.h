#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "mcp/server.h"

namespace ibid {
class Workspace;
}

namespace ibid::mcp {

// The Streamable HTTP transport, for requests whose token and origin have been checked. Safe on
// many threads.
class HttpEndpoint {
 public:
  struct Request {
    std::string method;
    std::map<std::string, std::string> headers;  // Names in lower case.
    std::string_view body;
    std::string vault;  // An id, to keep to that vault.
    std::stop_token stop;
  };
  struct Response {
    int status = 200;
    std::string body;  // JSON, or nothing.
    std::string session;
    // In place of a body: each message is an event. Its stop must follow the connection.
    std::function<void(const Session::Notify& send, const std::stop_token& stop)> stream;
  };

  // `first_vault` is an id, or empty.
  HttpEndpoint(Workspace& workspace, std::string first_vault)
      : workspace_(workspace), first_vault_(std::move(first_vault)) {}

  Response answer(const Request& request);

 private:
  Response post(const Request& request, const Json& message);
  Response end_session(const std::string& id);
  std::shared_ptr<Session> find(const std::string& key);
  std::shared_ptr<Session> open(const std::string& key, const std::string& vault);
  Host host_for(const std::string& vault) const;

  Workspace& workspace_;
  const std::string first_vault_;
  std::recursive_mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<Session>>> sessions_;  // The last used first.
};

}  // namespace ibid::mcp
