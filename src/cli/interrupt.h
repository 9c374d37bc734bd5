#pragma once

#include <stop_token>
#include <thread>

#include "base/file.h"

namespace ibid::cli {

// While one exists, Ctrl-C or SIGTERM requests a stop; a second one ends the process. One at a
// time.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  Descriptor wake_;
  std::jthread waiter_;
};

}  // namespace ibid::cli
