#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "connectors/remote_tool.h"
#include "connectors/transport.h"

namespace ibid::mcp {

struct Catalogue {
  std::string about;  // The name and version that the server gives itself.
  std::string protocol;
  std::vector<RemoteTool> tools;
  std::vector<std::string> skipped;  // "name: why".
};

// Another program's MCP server, of either generation. It is started on first use, and again after
// it has ended; a call that may have run is never repeated. Calls from many threads take turns.
// Each throws Fault::timeout, Fault::cancelled on a stop, and Fault::unavailable for the server's
// own errors.
class Client {
 public:
  explicit Client(ServerSpec spec) : spec_(std::move(spec)) {}

  const ServerSpec& spec() const { return spec_; }
  Catalogue list(const std::stop_token& stop);
  std::string call(const RemoteTool& tool, const Json& arguments, const std::stop_token& stop);

 private:
  void in_turn(const std::stop_token& stop,
               const std::function<void(const std::stop_token&)>& work);
  void attempt(const std::stop_token& stop,
               const std::function<void(const std::stop_token&)>& work);
  void open(const std::stop_token& stop);
  bool discover(const std::stop_token& stop);
  void shake_hands(const std::stop_token& stop);
  Json exchange(const std::string& method, Json params, std::vector<std::string> headers,
                const std::stop_token& stop);
  Json result_of(Json reply) const;
  void add_tool(Catalogue& catalogue, const Json& definition) const;
  bool mirrors() const;

  const ServerSpec spec_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  bool is_busy_ = false;

  std::unique_ptr<Transport> transport_;
  std::string protocol_;
  std::string about_;
  std::int64_t last_id_ = 0;
};

}  // namespace ibid::mcp
