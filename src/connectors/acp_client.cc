#include "connectors/acp_client.h"

#include <algorithm>

#include "base/text.h"
#include "llm/wire.h"

namespace ibid::acp {
namespace {

constexpr int kVersion = 1;
constexpr int kAuthRequired = -32'000;
constexpr Millis kTimeToCancel(1500);
constexpr std::size_t kShownErrorBytes = 400;

Json cancelled() { return {{"outcome", {{"outcome", "cancelled"}}}}; }

// Never an "always" to allow: the agent would keep that beyond this turn.
Json answer_among(const Json& options, bool allows) {
  for (const Json& option : options) {
    if (text_in(option, "kind") != (allows ? "allow_once" : "reject_once")) continue;
    return {{"outcome", {{"outcome", "selected"}, {"optionId", text_in(option, "optionId")}}}};
  }
  return cancelled();
}

// They may come in groups.
bool has_value(const Json& options, std::string_view value) {
  return std::ranges::any_of(options, [&](const Json& option) {
    return text_in(option, "value") == value || has_value(member(option, "options"), value);
  });
}

}  // namespace

Agent::Agent(Launch launch)
    : launch_(std::move(launch)), child_(launch_.command, launch_.folder, launch_.variables) {}

std::string Agent::open_session(const std::string& earlier, const std::stop_token& stop) {
  const Json hello = request("initialize",
                             {{"protocolVersion", kVersion},
                              {"clientCapabilities", Json::object()},
                              {"clientInfo", mcp::identity()}},
                             stop);
  if (const auto version = number_in(hello, "protocolVersion"); version != kVersion) {
    fail(Fault::unavailable, "{} speaks version {} of the Agent Client Protocol, and ibid {}",
         launch_.label, version, kVersion);
  }
  const Json& can = member(hello, "agentCapabilities");
  const bool resumes = member(member(can, "sessionCapabilities"), "resume").is_object();
  const Json place = {{"cwd", launch_.folder.native()}, {"mcpServers", Json::array()}};
  if (!earlier.empty() && (resumes || member(can, "loadSession") == true)) {
    Json params = place;
    params["sessionId"] = earlier;
    try {
      offers_ = request(resumes ? "session/resume" : "session/load", std::move(params), stop);
      return session_ = earlier;
    } catch (const Error&) {
      if (!has_failed_) throw;  // Otherwise it has forgotten that session.
    }
  }
  offers_ = request("session/new", place, stop);
  session_ = text_in(offers_, "sessionId");
  if (session_.empty()) fail(Fault::unavailable, "{} opened no session", launch_.label);
  return session_;
}

bool Agent::choose_mode(std::span<const std::string_view> wanted, const std::stop_token& stop) {
  for (const std::string_view mode : wanted) {
    for (const Json& option : member(offers_, "configOptions")) {
      if (text_in(option, "category") != "mode" || !has_value(member(option, "options"), mode)) {
        continue;
      }
      request("session/set_config_option",
              {{"sessionId", session_}, {"configId", text_in(option, "id")}, {"value", mode}},
              stop);
      return true;
    }
    for (const Json& offered : member(member(offers_, "modes"), "availableModes")) {
      if (text_in(offered, "id") != mode) continue;
      request("session/set_mode", {{"sessionId", session_}, {"modeId", mode}}, stop);
      return true;
    }
  }
  return false;
}

std::string Agent::prompt(std::string_view text, const Listener& listener,
                          const std::stop_token& stop) try {
  const Json block = {{"type", "text"}, {"text", text}};
  return text_in(
      request("session/prompt", {{"sessionId", session_}, {"prompt", Json::array({block})}}, stop,
              &listener),
      "stopReason");
} catch (const Error& error) {
  if (error.fault() == Fault::cancelled || error.fault() == Fault::timeout) cancel();
  throw;
}

void Agent::cancel() try {
  const mcp::Deadline deadline(kTimeToCancel, {});
  send({{"jsonrpc", "2.0"}, {"method", "session/cancel"}, {"params", {{"sessionId", session_}}}},
       deadline.token());
  if (!open_question_.is_null()) {
    send(mcp::result_reply(std::exchange(open_question_, {}), cancelled()), deadline.token());
  }
  await_reply(deadline.token(), nullptr);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is about to be killed.
}

Json Agent::request(const char* method, Json params, const std::stop_token& stop,
                    const Listener* listener) {
  has_failed_ = false;
  const Json message = {
      {"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}};
  send(message, stop);
  const Json reply = await_reply(stop, listener);
  const Json& error = member(reply, "error");
  if (error.is_null()) return member(reply, "result");
  has_failed_ = true;
  std::string reason = text_in(error, "message");
  if (const Json& data = member(error, "data"); !data.empty()) reason += ' ' + json_text(data);
  reason = std::string(clip(collapse_spaces(launch_.blanked(reason)), kShownErrorBytes));
  if (number_in(error, "code") == kAuthRequired) throw SignInRequired(reason);
  fail(Fault::unavailable, "{} failed: {}", launch_.label, reason);
}

Json Agent::await_reply(const std::stop_token& stop, const Listener* listener) {
  while (true) {
    check_stop(stop);
    std::optional<Json> message;
    try {
      message = child_.receive(mcp::Deadline(launch_.patience, stop).token());
    } catch (const Error& error) {
      // One that is too long, such as a whole file that a tool has read, is passed over.
      if (error.fault() == Fault::limit) continue;
      if (error.fault() != Fault::cancelled || stop.stop_requested()) throw;
      fail(Fault::timeout, "{} was silent for {} s; see the setting timeout", launch_.label,
           launch_.patience.count() / 1000);
    }
    if (!message) fail_ended();
    if (message->contains("method")) {
      serve(*message, stop, listener);
    } else if (member(*message, "id") == last_id_) {
      return *std::move(message);
    }
  }
}

// Outside a prompt, updates only replay what is known, and nothing is permitted.
void Agent::serve(const Json& message, const std::stop_token& stop, const Listener* listener) {
  const std::string method = text_in(message, "method");
  const Json& params = member(message, "params");
  const bool is_ours = listener != nullptr && text_in(params, "sessionId") == session_;
  if (!message.contains("id")) {
    if (is_ours && method == "session/update") listener->on_update(member(params, "update"));
    return;
  }
  if (method != "session/request_permission") {
    return send(mcp::error_reply(message["id"], mcp::kNoSuchMethod, "Method not found"), stop);
  }
  open_question_ = message["id"];
  Json answer = is_ours ? answer_among(member(params, "options"),
                                       listener->permits(member(params, "toolCall")))
                        : cancelled();
  check_stop(stop);
  send(mcp::result_reply(std::exchange(open_question_, {}), std::move(answer)), stop);
}

void Agent::send(const Json& message, const std::stop_token& stop) {
  if (child_.send(message, mcp::Deadline(launch_.patience, stop).token())) return;
  check_stop(stop);
  fail_ended();
}

void Agent::fail_ended() {
  fail(Fault::unavailable, "{} {}", launch_.label, child_.how_it_ended(launch_.blanked));
}

}  // namespace ibid::acp
