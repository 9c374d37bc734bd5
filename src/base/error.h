#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.h"

namespace ibid {

enum class Fault {
  usage,        // The call itself is wrong; repeating it cannot help.
  not_found,    // A file, model or address does not exist.
  io,           // The disk or the operating system refused.
  damaged,      // Stored or received data is not what it must be.
  conflict,     // Something else changed it first.
  limit,        // The input is past a documented limit.
  unavailable,  // A server or download cannot be reached, or said no.
  timeout,
  cancelled,
};

// The one exception that ibid throws. Its message is for the user: it names the cause and, where
// there is one, what to do.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <typename... Args>
[[noreturn]] void fail(Fault fault, std::format_string<Args...> message, Args&&... args) {
  throw Error(fault, formatted(message, std::forward<Args>(args)...));
}

// Throws "cannot <action> <subject>: <what errno says>".
[[noreturn]] void fail_errno(std::string_view action, std::string_view subject);

}  // namespace ibid
