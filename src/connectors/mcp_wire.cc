#include "connectors/mcp_wire.h"

#include <poll.h>
#include <sodium.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "base/home.h"
#include "base/process.h"
#include "base/text.h"

namespace ibid::mcp {
namespace {

constexpr std::string_view kOpening = "=?base64?";
constexpr std::string_view kClosing = "?=";

bool is_wrapped(std::string_view text) {
  return text.size() >= kOpening.size() + kClosing.size() && text.starts_with(kOpening) &&
         text.ends_with(kClosing);
}

}  // namespace

Json result_reply(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json error_reply(const Json& id, Code code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
}

Json identity() { return {{"name", "ibid"}, {"version", version()}}; }

Json message_from(std::string_view text) {
  try {
    return parse_json(text, "a message");
  } catch (const Error&) {
    return {};
  }
}

Deadline::Deadline(Millis time, const std::stop_token& outer)
    : follower_(outer, [this] { source_.request_stop(); }),
      timer_([this, time](const std::stop_token& over) {
        try {
          pause_for(time, over);
          source_.request_stop();
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the work ended in time.
        }
      }) {}

std::string to_header(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (!text.empty() && std::ranges::all_of(text, is_plain) && trim(text) == text &&
      !is_wrapped(text)) {
    return std::string(text);
  }
  std::string coded(sodium_base64_encoded_len(text.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(coded.data(), coded.size(), reinterpret_cast<const unsigned char*>(text.data()),
                    text.size(), sodium_base64_VARIANT_ORIGINAL);
  coded.pop_back();
  return formatted("{}{}{}", kOpening, coded, kClosing);
}

std::optional<std::string> from_header(std::string_view value) {
  if (!is_wrapped(value)) return std::string(value);
  value.remove_prefix(kOpening.size());
  value.remove_suffix(kClosing.size());
  std::string text(value.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(text.data()), text.size(), value.data(),
                        value.size(), nullptr, &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  text.resize(size);
  return text;
}

void await(int descriptor, short events, const std::stop_token& stop) {
  Pipe wake;
  const std::stop_callback on_stop(stop, [&] { wake.writing = Descriptor(); });
  std::array<pollfd, 2> watched{{{descriptor, events, 0}, {wake.reading.get(), POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), -1) < 0) {
    if (errno != EINTR) fail_errno("wait for", "a message");
  }
  check_stop(stop);
}

bool send_line(const Descriptor& socket, const Json& message, const std::stop_token& stop) {
  const std::string line = json_text(message) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return false;
    try {
      await(socket.get(), POLLOUT, stop);
    } catch (const Error&) {
      return false;
    }
  }
  return true;
}

bool LineReader::fill(const std::stop_token& stop) {
  std::array<char, 65'536> bytes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  while (true) {
    await(input_, POLLIN, stop);
    const ssize_t count = read(input_, bytes.data(), bytes.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count > 0) buffer_.append(bytes.data(), static_cast<std::size_t>(count));
    return count > 0;
  }
}

std::optional<std::string> LineReader::next(const std::stop_token& stop) {
  for (std::size_t searched = start_;;) {
    if (const std::size_t end = buffer_.find('\n', searched); end != std::string::npos) {
      const std::string_view line = trim(std::string_view(buffer_).substr(start_, end - start_));
      searched = start_ = end + 1;
      if (std::exchange(skipping_, false) || line.empty()) continue;
      return std::string(line);
    }
    buffer_.erase(0, skipping_ ? buffer_.size() : start_);
    start_ = 0;
    searched = buffer_.size();
    if (buffer_.size() > kMaxMessageBytes) {
      skipping_ = true;
      fail(Fault::limit, "a message may hold {}", size_text(kMaxMessageBytes));
    }
    if (fill(stop)) continue;
    if (buffer_.empty()) return std::nullopt;
    buffer_ += '\n';
  }
}

}  // namespace ibid::mcp
