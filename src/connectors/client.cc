#include "connectors/client.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"

namespace ibid::mcp {
namespace {

constexpr std::size_t kMaxTools = 500;
constexpr int kMaxPages = 100;
constexpr int kMaxRounds = 10;
constexpr std::size_t kShortText = 80;
constexpr std::size_t kErrorBytes = 2000;
// Some older servers never answer what they do not know.
constexpr std::chrono::seconds kProbeTime(3);
// A package runner may have to download the server first.
constexpr std::chrono::seconds kLeastStartTime(60);

std::string about_text(const Json& info) {
  return collapse_spaces(clip(text_in(info, "name") + " " + text_in(info, "version"), kShortText));
}

bool names_stateless(const Json& versions) {
  return versions.is_array() && std::ranges::contains(versions, Json(kStateless));
}

bool asks_for_stateless(const Json& reply) {
  const Json& error = member(reply, "error");
  return number_in(error, "code") == kUnsupportedVersion &&
         names_stateless(member(member(error, "data"), "supported"));
}

void within(std::chrono::seconds time, const std::string& server, const std::stop_token& stop,
            const std::function<void(const std::stop_token&)>& work) {
  const Deadline deadline(time, stop);
  try {
    work(deadline.token());
  } catch (const Error& error) {
    if (error.fault() != Fault::cancelled || stop.stop_requested()) throw;
    fail(Fault::timeout, "the MCP server {} did not answer within {}", server,
         count_of(time.count(), "second"));
  }
}

}  // namespace

Json answer_to_server(const Json& message) {
  if (!message.contains("method") || !message.contains("id")) return {};
  return text_in(message, "method") == "ping"
             ? result_reply(message["id"], Json::object())
             : error_reply(message["id"], kNoSuchMethod, "Method not found");
}

bool is_reply_to(const Json& request, const Json& message) {
  return !message.contains("method") && member(message, "id") == member(request, "id");
}

Json cancellation_of(const Json& request) {
  return {{"jsonrpc", "2.0"},
          {"method", "notifications/cancelled"},
          {"params", {{"requestId", member(request, "id")}}}};
}

bool Client::mirrors() const { return protocol_ == kStateless && !spec_.url.empty(); }

Json Client::exchange(const std::string& method, Json params, std::vector<std::string> headers,
                      const std::stop_token& stop) {
  if (protocol_ == kStateless) {
    params["_meta"] = {
        {kVersionKey, kStateless}, {kClientKey, identity()}, {kCapabilitiesKey, Json::object()}};
    headers.push_back(formatted("MCP-Protocol-Version: {}", kStateless));
    headers.push_back("Mcp-Method: " + method);
    if (params.contains("name"))
      headers.push_back("Mcp-Name: " + to_header(text_in(params, "name")));
  }
  const Json request = {
      {"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}};
  try {
    return transport_->exchange(request, headers, stop);
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled && method.starts_with("tools/")) {
      transport_->abandon(request);
    }
    throw;
  }
}

Json Client::result_of(Json reply) const {
  if (member(reply, "result").is_object()) return std::move(reply["result"]);
  const std::string why = without_secrets(spec_, text_in(member(reply, "error"), "message"));
  fail(Fault::unavailable, "the MCP server {} refused: {}", spec_.name,
       why.empty() ? "it gave no reason" : clip(why, kErrorBytes));
}

bool Client::discover(const std::stop_token& stop) {
  protocol_ = kStateless;
  Json reply = exchange("server/discover", Json::object(), {}, stop);
  if (asks_for_stateless(reply)) reply = exchange("server/discover", Json::object(), {}, stop);
  const Json& result = member(reply, "result");
  about_ = about_text(member(member(result, "_meta"), kServerKey));
  return names_stateless(member(result, "supportedVersions"));
}

void Client::shake_hands(const std::stop_token& stop) {
  protocol_.clear();
  Json reply = exchange("initialize",
                        {{"protocolVersion", kWithHandshake.front()},
                         {"capabilities", Json::object()},
                         {"clientInfo", identity()}},
                        {}, stop);
  // It was only slow to start.
  if (asks_for_stateless(reply) && discover(stop)) return;
  const Json result = result_of(std::move(reply));
  protocol_ = text_in(result, "protocolVersion");
  if (!std::ranges::contains(kWithHandshake, protocol_)) {
    fail(Fault::unavailable, "the MCP server {} speaks revision \"{}\", which ibid does not",
         spec_.name, clip(protocol_, kShortText));
  }
  about_ = about_text(member(result, "serverInfo"));
  transport_->notify({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}}, stop);
}

void Client::open(const std::stop_token& stop) {
  if (!spec_.url.empty()) {
    transport_ = open_address(spec_);
    if (discover(stop)) return;
    return shake_hands(stop);
  }
  transport_ = start_command(spec_);
  try {
    if (discover(Deadline(kProbeTime, stop).token())) return;
  } catch (const Error&) {
    check_stop(stop);
    // Some end if the handshake does not come first.
    if (!transport_->is_alive()) transport_ = start_command(spec_);
  }
  shake_hands(stop);
}

void Client::attempt(const std::stop_token& stop,
                     const std::function<void(const std::stop_token&)>& work) {
  const std::chrono::seconds time(spec_.timeout_seconds);
  if (!transport_ || !transport_->is_alive()) {
    try {
      within(std::max(time, kLeastStartTime), spec_.name, stop,
             [&](const std::stop_token& limited) { open(limited); });
    } catch (...) {
      transport_.reset();
      throw;
    }
  }
  try {
    within(time, spec_.name, stop, work);
  } catch (const Error& error) {
    // One that hangs, or floods, gets a fresh start.
    if (error.fault() != Fault::unavailable && error.fault() != Fault::cancelled)
      transport_.reset();
    throw;
  }
}

void Client::in_turn(const std::stop_token& stop,
                     const std::function<void(const std::stop_token&)>& work) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, stop, [&] { return !is_busy_; });
  check_stop(stop);
  is_busy_ = true;
  lock.unlock();
  const auto give_way = [](Client* client) {
    const std::scoped_lock relock(client->mutex_);
    client->is_busy_ = false;
    client->freed_.notify_all();
  };
  const std::unique_ptr<Client, decltype(give_way)> turn(this);
  try {
    attempt(stop, work);
  } catch (const Error& error) {
    if (error.fault() != Fault::not_found) throw;
    attempt(stop, work);
  }
}

void Client::add_tool(Catalogue& catalogue, const Json& definition) const {
  try {
    RemoteTool tool = remote_tool_from(definition);
    if (mirrors()) mirrored_headers(member(definition, "inputSchema"), {});
    if (std::ranges::contains(catalogue.tools, tool.name, &RemoteTool::name)) {
      fail(Fault::damaged, "it is listed twice");
    }
    tool.description = without_secrets(spec_, std::move(tool.description));
    catalogue.tools.push_back(std::move(tool));
  } catch (const Error& error) {
    catalogue.skipped.push_back(
        formatted("{}: {}", clip(text_in(definition, "name"), kShortText), error.what()));
  }
}

Catalogue Client::list(const std::stop_token& stop) {
  Catalogue catalogue;
  in_turn(stop, [&](const std::stop_token& limited) {
    catalogue = {about_, protocol_};
    Json params = Json::object();
    for (int page = 0; page < kMaxPages; ++page) {
      const Json result = result_of(exchange("tools/list", params, {}, limited));
      const Json& tools = member(result, "tools");
      if (!tools.is_array()) fail(Fault::damaged, "the MCP server {} lists no tools", spec_.name);
      if (catalogue.tools.size() + catalogue.skipped.size() + tools.size() > kMaxTools) break;
      for (const Json& definition : tools) add_tool(catalogue, definition);
      const std::string cursor = text_in(result, "nextCursor");
      if (cursor.empty()) return;
      params["cursor"] = cursor;
    }
    fail(Fault::limit, "the MCP server {} lists more than {} tools, or {} pages", spec_.name,
         kMaxTools, kMaxPages);
  });
  return catalogue;
}

std::string Client::call(const RemoteTool& tool, const Json& arguments,
                         const std::stop_token& stop) {
  Json result;
  in_turn(stop, [&](const std::stop_token& limited) {
    std::vector<std::string> headers;
    if (mirrors()) headers = mirrored_headers(parse_json(tool.schema, "a schema"), arguments);
    Json params = {{"name", tool.name}, {"arguments", arguments}};
    for (int round = 0; round < kMaxRounds; ++round) {
      result = result_of(exchange("tools/call", params, headers, limited));
      if (text_in(result, "resultType") != "input_required") return;
      if (!member(result, "inputRequests").empty() || !result.contains("requestState")) break;
      params["requestState"] = result["requestState"];
    }
    fail(Fault::unavailable, "the MCP server {} asks for input that ibid cannot give", spec_.name);
  });
  std::string text = without_secrets(spec_, result_text(result));
  if (member(result, "isError") == Json(true)) {
    fail(Fault::unavailable, "the MCP server {} says: {}", spec_.name, clip(text, kErrorBytes));
  }
  return text;
}

}  // namespace ibid::mcp
