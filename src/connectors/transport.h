#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/json.h"
#include "connectors/server_spec.h"

namespace ibid::mcp {

// Carries messages to a server, one request at a time.
class Transport {
 public:
  virtual ~Transport() = default;

  // The reply, which may be an error. Throws Fault::unavailable if the server is gone,
  // Fault::not_found if it has dropped the session without running the request, and
  // Fault::cancelled on a stop.
  virtual Json exchange(const Json& request, const std::vector<std::string>& headers,
                        const std::stop_token& stop) = 0;
  virtual void notify(const Json& message, const std::stop_token& stop) = 0;
  // Tells the server that an exchange was given up. Returns soon, and never throws.
  virtual void abandon(const Json& request) = 0;
  virtual bool is_alive() = 0;
};

std::unique_ptr<Transport> start_command(const ServerSpec& spec);
std::unique_ptr<Transport> open_address(const ServerSpec& spec);

// What to send back for a message that is no reply; null for a notification.
Json answer_to_server(const Json& message);
bool is_reply_to(const Json& request, const Json& message);
Json cancellation_of(const Json& request);

}  // namespace ibid::mcp
