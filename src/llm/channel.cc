#include "llm/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "base/error.h"

namespace ibid {
namespace {

// An address holds about 100 bytes. A longer path is reached through a short link, for a moment.
class Address {
 public:
  explicit Address(Path path) {
    if (path.native().size() >= sizeof address_.sun_path) {
      std::string folder = "/tmp/ibid-XXXXXX";
      if (mkdtemp(folder.data()) == nullptr) fail_errno("create", folder);
      link_ = Path(folder) / "to";
      if (symlink(path.parent_path().c_str(), link_.c_str()) != 0) {
        fail_errno("create", link_.native());
      }
      path = link_ / path.filename();
    }
    address_.sun_family = AF_UNIX;
    path.native().copy(address_.sun_path, sizeof address_.sun_path - 1);
  }
  Address(const Address&) = delete;
  Address& operator=(const Address&) = delete;
  ~Address() {
    if (link_.empty()) return;
    unlink(link_.c_str());
    rmdir(link_.parent_path().c_str());
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  sockaddr_un address_{};
  Path link_;
};

Descriptor without_waiting(int socket) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  fcntl(socket, F_SETFL, O_NONBLOCK);
  return Descriptor(socket);
}

Descriptor new_socket() {
  const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (fd < 0) fail_errno("create", "a socket");
  return without_waiting(fd);
}

}  // namespace

std::optional<Channel> Channel::open(const Path& path) {
  Descriptor socket = new_socket();
  if (::connect(socket.get(), Address(path).get(), sizeof(sockaddr_un)) != 0) return std::nullopt;
  return Channel(std::move(socket));
}

std::optional<int> Channel::peer_process() const {
#ifdef __linux__
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket_.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0) return peer.pid;
#endif
  return std::nullopt;
}

// Each field is a colon, its text and a zero byte; a line end closes the message.
void Channel::send(const Fields& message) const {
  std::string bytes;
  for (const std::string& field : message) bytes.append(":").append(field).push_back('\0');
  bytes += '\n';
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<Fields> Channel::try_receive() {
  std::array<char, 4096> buffer{};
  while (!closed_) {
    const ssize_t count = read(socket_.get(), buffer.data(), buffer.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    closed_ = count <= 0;
    if (count > 0) received_.append(buffer.data(), count);
  }
  Fields message;
  for (std::size_t at = 0; at < received_.size();) {
    if (received_[at] == '\n') {
      received_.erase(0, at + 1);
      return message;
    }
    const std::size_t end = received_.find('\0', at + 1);
    if (end == std::string::npos) break;
    message.push_back(received_.substr(at + 1, end - at - 1));
    at = end + 1;
  }
  return std::nullopt;
}

std::optional<Fields> Channel::receive(Clock::time_point deadline, const std::stop_token& stop) {
  while (true) {
    if (auto message = try_receive()) return message;
    if (closed_ || Clock::now() >= deadline) return std::nullopt;
    wait_for_input({socket_.get()}, Millis(50));
    check_stop(stop);
  }
}

Listener::Listener(const Path& path) : socket_(new_socket()) {
  unlink(path.c_str());
  const Address address(path);
  if (bind(socket_.get(), address.get(), sizeof(sockaddr_un)) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0) {
    fail_errno("listen at", path.native());
  }
}

std::optional<Channel> Listener::try_accept() const {
  const int fd = accept(socket_.get(), nullptr, nullptr);
  if (fd < 0) return std::nullopt;
  return Channel(without_waiting(fd));
}

void wait_for_input(const std::vector<int>& descriptors, Millis limit) {
  std::vector<pollfd> watched;
  watched.reserve(descriptors.size());
  for (const int fd : descriptors) watched.push_back({.fd = fd, .events = POLLIN});
  poll(watched.data(), watched.size(), static_cast<int>(limit.count()));
}

}  // namespace ibid
