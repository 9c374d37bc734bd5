#pragma once

#include <array>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "llm/wire.h"

// What the two ends of the Model Context Protocol share.
namespace ibid::mcp {

// Each of its requests stands alone, and names the revision.
inline constexpr std::string_view kStateless = "2026-07-28";
// These start with `initialize`. The newest first.
inline constexpr std::array<std::string_view, 4> kWithHandshake = {"2025-11-25", "2025-06-18",
                                                                   "2025-03-26", "2024-11-05"};

inline constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr const char* kClientKey = "io.modelcontextprotocol/clientInfo";
inline constexpr const char* kServerKey = "io.modelcontextprotocol/serverInfo";

inline constexpr std::size_t kMaxMessageBytes = 8'000'000;

enum Code : int {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kHeaderMismatch = -32020,
  kUnsupportedVersion = -32022,
};

Json result_reply(const Json& id, Json result);
Json error_reply(const Json& id, Code code, std::string_view message);
// ibid's name and version.
Json identity();

// Null for text that is not JSON.
Json message_from(std::string_view text);

// Text that a header cannot hold as it is travels as "=?base64?...?=".
std::string to_header(std::string_view text);
std::optional<std::string> from_header(std::string_view value);

// Its token is stopped after that time, or with `outer`.
class Deadline {
 public:
  Deadline(Millis time, const std::stop_token& outer);

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> follower_;
  std::jthread timer_;
};

// Reads one message a line from a descriptor that it does not own.
class LineReader {
 public:
  explicit LineReader(int input) : input_(input) {}

  // Nothing at the end of the input. Throws Fault::cancelled after a stop, and Fault::limit, once,
  // for a line over kMaxMessageBytes. It can be used again after either.
  std::optional<std::string> next(const std::stop_token& stop);

 private:
  bool fill(const std::stop_token& stop);

  int input_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool skipping_ = false;
};

// Writes the message and a line break to a socket. False if the other end has gone, or on a stop.
bool send_line(const Descriptor& socket, const Json& message, const std::stop_token& stop);

// Waits until the descriptor is ready for those poll(2) events. Throws Fault::cancelled on a stop.
void await(int descriptor, short events, const std::stop_token& stop);

}  // namespace ibid::mcp
