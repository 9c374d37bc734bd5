#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace ibid {

void fail_errno(std::string_view action, std::string_view subject) {
  const int code = errno;
  fail(code == ENOENT ? Fault::not_found : Fault::io, "cannot {} {}: {}", action, subject,
       std::generic_category().message(code));
}

}  // namespace ibid
