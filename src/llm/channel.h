#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/file.h"

// Short messages between this user's processes, over a Unix socket whose path may be of any length.
namespace ibid {

using Fields = std::vector<std::string>;  // None may hold a zero byte.

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  // Nothing if nobody listens there.
  static std::optional<Channel> open(const Path& path);

  // A peer that has gone is noticed on receiving, not here.
  void send(const Fields& message) const;
  // The next message, if all of it has arrived.
  std::optional<Fields> try_receive();
  // Nothing once the peer has gone, or at the deadline.
  std::optional<Fields> receive(Clock::time_point deadline, const std::stop_token& stop = {});

  // Nothing where the system does not tell.
  std::optional<int> peer_process() const;
  bool is_closed() const { return closed_; }
  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
  std::string received_;
  bool closed_ = false;
};

// Replaces whatever is at the path, so the caller must know that nobody else listens there.
class Listener {
 public:
  explicit Listener(const Path& path);

  std::optional<Channel> try_accept() const;
  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

// Returns early when one of them has something to read.
void wait_for_input(const std::vector<int>& descriptors, Millis limit);

}  // namespace ibid
