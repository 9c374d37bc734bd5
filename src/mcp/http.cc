#include "mcp/http.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/vaults/workspace.h"
#include "base/hash.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"

namespace ibid::mcp {
namespace {

using Request = HttpEndpoint::Request;
using Response = HttpEndpoint::Response;

constexpr std::size_t kMaxSessions = 256;
constexpr const char* kVersionHeader = "mcp-protocol-version";
constexpr const char* kSessionHeader = "mcp-session-id";

std::string header(const Request& request, const char* name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? "" : std::string(trim(found->second));
}

Response refusal(int status, Code code, std::string_view message, const Json& id = {}) {
  return {status, json_text(error_reply(id, code, message))};
}

Response no_session() {
  return refusal(404, kInvalidRequest, "That session has ended; initialize again");
}

// What stands between client and server may act on these headers, so they must say what the body
// does. Gives the one that does not.
const char* mismatched_header(const Request& request, const Json& message) {
  const Json& params = member(message, "params");
  const std::string method = text_in(message, "method");
  const Json& version = member(member(params, "_meta"), kVersionKey);
  if (version != Json(header(request, kVersionHeader))) return "MCP-Protocol-Version";
  if (header(request, "mcp-method") != method) return "Mcp-Method";
  if (method == "tools/call" &&
      from_header(header(request, "mcp-name")) != text_in(params, "name")) {
    return "Mcp-Name";
  }
  return nullptr;
}

// Null if the request may go on.
Json fault_of_headers(const Request& request, const Json& message) {
  const Json& id = member(message, "id");
  const std::string version = header(request, kVersionHeader);
  if (is_stateless(message)) {
    const char* wrong = mismatched_header(request, message);
    if (wrong == nullptr) return {};
    return error_reply(id, kHeaderMismatch, formatted("{} must be as in the body", wrong));
  }
  if (version.empty() || std::ranges::contains(kWithHandshake, version)) return {};
  if (version != kStateless) return unsupported_version(id, version);
  if (text_in(message, "method") == "initialize") {
    return error_reply(id, kHeaderMismatch, formatted("{} has no initialize", kStateless));
  }
  return error_reply(id, kInvalidParams, formatted("_meta needs {}", kVersionKey));
}

int status_of(const Json& reply, bool is_stateless) {
  if (reply.is_null()) return 202;
  const std::int64_t code = number_in(member(reply, "error"), "code");
  if (code == kInvalidRequest || code == kUnsupportedVersion) return 400;
  if (is_stateless && code == kNoSuchMethod) return 404;
  return is_stateless && code == kInvalidParams ? 400 : 200;
}

}  // namespace

Host HttpEndpoint::host_for(const std::string& vault) const {
  const auto vaults = [this, vault] {
    auto all = workspace_.vaults();
    if (!vault.empty()) std::erase_if(all, [&](const auto& one) { return one->id() != vault; });
    std::ranges::stable_partition(all, [&](const auto& one) { return one->id() == first_vault_; });
    return all;
  };
  return {vaults,
          [this](const std::string& client) { return workspace_.cards().approver(client); }};
}

std::shared_ptr<Session> HttpEndpoint::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(sessions_, key, [](const auto& one) { return one.first; });
  if (found == sessions_.end()) return nullptr;
  sessions_.splice(sessions_.begin(), sessions_, found);
  return found->second;
}

std::shared_ptr<Session> HttpEndpoint::open(const std::string& key, const std::string& vault) {
  const std::scoped_lock lock(mutex_);
  if (auto session = find(key)) return session;
  if (sessions_.size() >= kMaxSessions) sessions_.pop_back();
  return sessions_.emplace_front(key, std::make_shared<Session>(host_for(vault))).second;
}

Response HttpEndpoint::end_session(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto session = find(id);
  if (!session) return no_session();
  session->cancel_all();
  sessions_.pop_front();
  return {204};
}

Response HttpEndpoint::answer(const Request& request) {
  const std::string session = header(request, kSessionHeader);
  if (request.method == "DELETE" && !session.empty()) return end_session(session);
  if (request.method != "POST") return refusal(405, kInvalidRequest, "Send messages by POST");
  if (!ascii_lower(header(request, "content-type")).starts_with("application/json")) {
    return refusal(415, kInvalidRequest, "The content type must be application/json");
  }
  if (request.body.size() > kMaxMessageBytes) {
    return refusal(413, kInvalidRequest, "A message may hold " + size_text(kMaxMessageBytes));
  }
  const Json message = message_from(request.body);
  if (message.is_null()) return refusal(400, kParseError, "The message is not valid JSON");
  return post(request, message);
}

Response HttpEndpoint::post(const Request& request, const Json& message) {
  const bool stateless = is_stateless(message) || header(request, kVersionHeader) == kStateless;
  const std::string id = stateless ? "" : header(request, kSessionHeader);
  // Without a session, a request's id could be anyone's, so only hanging up cancels.
  if (id.empty() && message.contains("method") && !message.contains("id")) return {202};
  if (const Json fault = fault_of_headers(request, message); !fault.is_null()) {
    return {400, json_text(fault)};
  }

  Response response;
  std::shared_ptr<Session> session;
  if (!stateless && text_in(message, "method") == "initialize") {
    response.session = random_id();
    session = open(response.session, request.vault);
  } else if (id.empty()) {
    // A header cannot hold a line break, so no client can name this one.
    session = open(request.vault + "\n" + client_name(member(message, "params")), request.vault);
  } else if (session = find(id); !session) {
    return no_session();
  }

  // Members end in reverse, so the session outlives its exchange.
  struct Pending {
    std::shared_ptr<Session> session;
    Session::Exchange exchange;
  };
  const auto pending = std::make_shared<Pending>(session, session->take(message));
  if (pending->exchange.is_slow && header(request, "accept").contains("text/event-stream")) {
    response.stream = [pending](const Session::Notify& send, const std::stop_token& stop) {
      const Json reply = std::exchange(pending->exchange, {}).finish(send, stop);
      if (!reply.is_null()) send(reply);
    };
    return response;
  }
  const Json reply = pending->exchange.finish({}, request.stop);
  response.status = status_of(reply, stateless);
  if (!reply.is_null()) response.body = json_text(reply);
  return response;
}

}  // namespace ibid::mcp
