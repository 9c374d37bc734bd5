#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"

// The calls of docs/api.md. Handlers run on many threads at once, and only for a request that has
// passed the server's checks. An Error, or a JSON value of the wrong type, becomes the documented
// status.
namespace ibid {

class Turns;
class Workspace;
struct Span;

struct Request {
  std::map<std::string, std::string> parameters;  // What stood for each ":name" of the pattern.
  std::multimap<std::string, std::string> query;
  std::string_view body;
  std::stop_token stop;  // Requested when the server shuts down.

  const std::string& parameter(const std::string& name) const { return parameters.at(name); }

  std::optional<std::string> value(const std::string& name) const;
  std::vector<std::string> values(const std::string& name) const;
  // These throw Fault::usage for what is absent, not a whole number, or not a JSON object.
  std::string required(const std::string& name) const;
  std::size_t number(const std::string& name, std::size_t fallback) const;
  // No body reads as {}.
  Json json() const;
};

// One client's server-sent events.
class EventStream {
 public:
  virtual ~EventStream() = default;

  // Once the client has gone, it does nothing.
  virtual void send(std::string_view event, const Json& data,
                    std::optional<std::uint64_t> id = std::nullopt) = 0;
  // Requested when the client has gone or the server shuts down. Whatever waits must heed it.
  virtual std::stop_token stop() const = 0;
};

// The stream ends when this returns or throws.
using EventSource = std::function<void(EventStream&)>;

struct FileReply {
  std::string path;
  std::string media_type;
  std::string bytes;  // Sent if there is no path.
};

class Router {
 public:
  // A null result is sent as {}.
  using JsonHandler = std::function<Json(const Request&)>;
  // For JSON that is text already.
  using TextHandler = std::function<std::string(const Request&)>;
  using FileHandler = std::function<FileReply(const Request&)>;
  // What the handler throws is still a status. The source outlives the request.
  using EventHandler = std::function<EventSource(const Request&)>;

  struct Route {
    std::string method;
    std::string pattern;  // Such as "/api/turns/:id/stop".
    std::variant<JsonHandler, TextHandler, FileHandler, EventHandler> handler;
  };

  void json(std::string method, std::string pattern, JsonHandler handler);
  // These three answer GET.
  void json_text(std::string pattern, TextHandler handler);
  void file(std::string pattern, FileHandler handler);
  void events(std::string pattern, EventHandler handler);

  const std::vector<Route>& routes() const { return routes_; }

 private:
  std::vector<Route> routes_;
};

// The API's Span, with `vault_id` if its folder is one of the workspace's vaults.
Json span_json(const Span& span, Workspace& workspace);

void add_chat_routes(Router& router, Workspace& workspace, Turns& turns);
void add_keep_routes(Router& router, Workspace& workspace);

}  // namespace ibid
