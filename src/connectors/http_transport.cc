#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"
#include "connectors/transport.h"

namespace ibid::mcp {
namespace {

constexpr Millis kTimeForGoodbye(500);
constexpr Millis kLeastRetry(100);

// Server-sent events, piece by piece.
class EventReader {
 public:
  void add(std::string_view bytes, const std::function<void(std::string_view data)>& on_event) {
    for (const char c : bytes) {
      if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
      if (c == '\r' || c == '\n') {
        end_line(std::exchange(line_, {}), on_event);
      } else if (line_ += c; line_.size() + data_.size() > kMaxMessageBytes) {
        fail(Fault::limit, "a message may hold {}", size_text(kMaxMessageBytes));
      }
    }
  }
  void drop_unfinished() {
    line_.clear();
    data_.clear();
  }

  const std::string& last_id() const { return last_id_; }
  Millis retry() const { return std::max(Millis(retry_), kLeastRetry); }

 private:
  void end_line(std::string_view line, const std::function<void(std::string_view)>& on_event) {
    const std::string_view field = line.substr(0, line.find(':'));
    const std::string_view value = trim(line.substr(std::min(field.size() + 1, line.size())));
    if (field == "data") data_.append(value).append("\n");
    if (field == "id") id_ = value;
    if (field == "retry") std::from_chars(value.data(), value.data() + value.size(), retry_);
    if (!line.empty()) return;
    last_id_ = id_;
    on_event(std::exchange(data_, {}));
  }

  std::string line_;
  std::string data_;
  std::string id_;
  std::string last_id_;
  int retry_ = 1000;
  bool after_return_ = false;
};

class HttpTransport final : public Transport {
 public:
  explicit HttpTransport(ServerSpec spec) : spec_(std::move(spec)) {}

  ~HttpTransport() override {
    if (!session_.empty()) send_briefly("DELETE", {});
  }

  Json exchange(const Json& request, const std::vector<std::string>& headers,
                const std::stop_token& stop) override {
    HttpRequest http = prepare("POST", request);
    http.headers.append_range(headers);
    EventReader events;
    Json reply = receive(http, request, events, stop);
    // Before the stateless revision, a server may end a stream early and have the client come back.
    while (reply.is_null() && !version_.empty() && !events.last_id().empty()) {
      pause_for(events.retry(), stop);
      events.drop_unfinished();
      http = prepare("GET", {});
      http.headers.push_back("Last-Event-ID: " + events.last_id());
      reply = receive(http, request, events, stop);
    }
    if (reply.is_null()) fail(Fault::unavailable, "the MCP server {} gave no reply", spec_.name);
    if (text_in(request, "method") == "initialize") {
      version_ = text_in(member(reply, "result"), "protocolVersion");
    }
    return reply;
  }

  void notify(const Json& message, const std::stop_token& stop) override {
    http_send(prepare("POST", message), stop);
  }

  // Without a handshake, closing the connection has said it.
  void abandon(const Json& request) override {
    if (!version_.empty()) send_briefly("POST", cancellation_of(request));
  }

  bool is_alive() override { return true; }

 private:
  HttpRequest prepare(const char* method, const Json& message) const {
    HttpRequest http{.method = method,
                     .url = spec_.url,
                     .headers = {"Accept: application/json, text/event-stream"},
                     .body = message.is_null() ? "" : json_text(message),
                     .silence_timeout = std::chrono::days(1)};
    if (!message.is_null()) http.headers.emplace_back("Content-Type: application/json");
    if (!spec_.token_variable.empty()) {
      http.headers.push_back("Authorization: Bearer " + secret(spec_, spec_.token_variable));
    }
    if (!session_.empty()) http.headers.push_back("Mcp-Session-Id: " + session_);
    if (!version_.empty()) http.headers.push_back("MCP-Protocol-Version: " + version_);
    return http;
  }

  void send_briefly(const char* method, const Json& message) const {
    try {
      http_send(prepare(method, message), Deadline(kTimeForGoodbye, {}).token());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nothing depends on it.
    }
  }

  // Null if the response ends without the reply.
  Json receive(const HttpRequest& http, const Json& request, EventReader& events,
               const std::stop_token& stop) {
    Json reply;
    std::string body;
    const auto on_event = [&](std::string_view data) {
      Json message = message_from(data);
      if (is_reply_to(request, message)) {
        reply = std::move(message);
        fail(Fault::cancelled, "the reply has come");  // The stream might stay open.
      }
      if (const Json answer = answer_to_server(message); !answer.is_null()) notify(answer, stop);
    };
    const auto on_bytes = [&](const HttpResponse& head, std::string_view bytes) {
      const auto session = head.headers.find("mcp-session-id");
      if (session != head.headers.end() && text_in(request, "method") == "initialize") {
        session_ = session->second;
      }
      const auto type = head.headers.find("content-type");
      if (type != head.headers.end() && ascii_lower(type->second).contains("event-stream")) {
        events.add(bytes, on_event);
      } else if (body.append(bytes).size() > kMaxMessageBytes) {
        fail(Fault::limit, "a message may hold {}", size_text(kMaxMessageBytes));
      }
    };
    try {
      const HttpResponse response = http_send(http, stop, on_bytes);
      if (!response.ok()) return refusal(http, response, request);
    } catch (const Error&) {
      if (reply.is_null()) throw;
      return reply;
    }
    reply = message_from(body);
    return is_reply_to(request, reply) ? reply : Json();
  }

  Json refusal(const HttpRequest& http, const HttpResponse& response, const Json& request) {
    if (response.status == 401 || response.status == 403) {
      fail(Fault::usage, "the MCP server {} refused access (HTTP {}); {}", spec_.name,
           response.status,
           spec_.token_variable.empty() ? "add it with the variable that holds its token"
                                        : "check the token in " + spec_.token_variable);
    }
    if (response.status == 404 && !session_.empty() && http.method == "POST") {
      session_.clear();
      fail(Fault::not_found, "the MCP server {} has ended the session", spec_.name);
    }
    Json reply = message_from(response.body);
    if (member(reply, "error").is_object()) return reply;
    return error_reply(member(request, "id"), kInternalError,
                       formatted("HTTP {}; is this its MCP address?", response.status));
  }

  const ServerSpec spec_;
  // Both come from the handshake, if there is one.
  std::string session_;
  std::string version_;
};

}  // namespace

std::unique_ptr<Transport> open_address(const ServerSpec& spec) {
  return std::make_unique<HttpTransport>(spec);
}

}  // namespace ibid::mcp
