#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "server/routes.h"

namespace ibid {

// Answers the router's calls and serves the web app, on the loopback address, until the stop. Port
// 0 is any free one; no port is the usual one if that is free. `listening` is told which it became.
// Throws Fault::unavailable if the port that was asked for is taken.
void serve_http(const Router& router, const std::string& token, std::optional<int> port,
                const std::function<void(int port)>& listening, const std::stop_token& stop);

}  // namespace ibid
