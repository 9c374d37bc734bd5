#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "server/routes.h"

namespace ibid {

struct JsonReply {
  int status = 200;
  std::string body;
};

using AnyReply = std::variant<JsonReply, FileReply, EventSource>;

JsonReply failure(int status, std::string_view fault, std::string_view message);

// Runs the handler of the route that matches. What that throws becomes a failure.
AnyReply dispatch(const Router& router, std::string_view method, std::string_view path,
                  Request request);

}  // namespace ibid
