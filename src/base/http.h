#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"

namespace ibid {

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;
  // Off by default, so that a body with notes in it goes only where the user sent it.
  bool follow_redirects = false;
  Millis connect_timeout{10'000};
  Millis silence_timeout{60'000};  // The longest wait for the next byte.
  // Leaves the connection open for the next request that says so, which then needs no handshake.
  bool keep_open = false;
  // If set, is asked between pieces whether the sink has all that it wants. The server then has a
  // moment to end the response, which keeps the connection; if it does not, that is no failure.
  std::function<bool()> has_enough;
};

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string body;

  bool ok() const { return status >= 200 && status < 300; }
};

// Takes the body of a 2xx response piece by piece. What it throws ends the transfer and is
// rethrown.
using BodySink = std::function<void(const HttpResponse& head, std::string_view bytes)>;

// The network. A response of any status is returned; its body is in `body` (at most 64 MB) unless
// a sink took it. Throws Fault::unavailable when the connection fails or breaks, Fault::timeout,
// and Fault::cancelled at once on a stop. Loopback addresses never go through a proxy.
HttpResponse http_send(const HttpRequest& request, const std::stop_token& stop = {},
                       const BodySink& sink = {});

// Whether the address names this machine. Throws Fault::usage if it is not an http(s) address.
bool is_loopback(const std::string& url);

}  // namespace ibid
