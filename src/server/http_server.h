#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "server/routes.h"

namespace ibid {

namespace mcp {
class HttpEndpoint;
}

// The first opens everything. The second opens only /mcp, so that a client cannot approve its own
// changes.
struct AccessTokens {
  std::string app;
  std::string mcp;
};

// Answers the router's calls and MCP clients, and serves the web app, on the loopback address,
// until the stop. Port 0 is any free one; no port is the usual one if that is free. `listening` is
// told which it became. Throws Fault::unavailable if the port that was asked for is taken.
void serve_http(const Router& router, mcp::HttpEndpoint& endpoint, const AccessTokens& tokens,
                std::optional<int> port, const std::function<void(int port)>& listening,
                const std::stop_token& stop);

}  // namespace ibid
