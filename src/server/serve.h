#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/home.h"

namespace ibid {

struct ServeOptions {
  std::optional<Path> vault;  // Registered, and shown first.
  std::optional<int> port;    // See serve_http.
};

// Runs the app until the stop. `on_ready` is given its address, with the access token.
void run_server(const Home& home, const ServeOptions& options,
                const std::function<void(const std::string& address)>& on_ready,
                const std::stop_token& stop);

}  // namespace ibid
