#include "llm/wire.h"

#include <curl/curl.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/event_reader.h"

namespace ibid {
namespace {

constexpr int kAttempts = 3;
constexpr Millis kFirstBackoff{250};
constexpr std::chrono::seconds kLongestRetryWait{30};
constexpr std::size_t kComplaintBytes = 400;

bool has_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  const std::string lower = ascii_lower(text);
  return std::ranges::any_of(phrases, [&](auto phrase) { return lower.contains(phrase); });
}

// Some servers repeat the key, or a part of it.
std::string without_key(std::string_view text, std::string_view key) {
  if (key.empty()) return std::string(text);
  const std::size_t telling = std::min<std::size_t>(key.size(), 8);
  std::string safe;
  while (!text.empty()) {
    std::size_t size = 0;
    while (size < text.size() && key.contains(text.substr(0, size + 1))) ++size;
    safe += size >= telling ? "***" : text.substr(0, 1);
    text.remove_prefix(size >= telling ? size : 1);
  }
  return safe;
}

// The server's own words about a failure, fit for one line of a terminal.
std::string complaint(const Server& server, const Json& reply) {
  const Json& error = reply.contains("error") ? member(reply, "error") : reply;
  std::string text = error.is_string() ? error.get<std::string>() : text_in(error, "message");
  if (text.empty()) text = json_text(error);
  // A gateway passes on what the provider behind it said.
  if (const auto raw = text_in(member(error, "metadata"), "raw"); !raw.empty()) text += ": " + raw;
  text = without_key(clip(text, 10 * kComplaintBytes), server.key);
  std::ranges::replace_if(text, [](char c) { return is_ascii(c) && c < ' '; }, ' ');
  return std::string(clip(collapse_spaces(text), kComplaintBytes));
}

void fail_if_too_long(const std::string& said) {
  if (has_any(said, {"context length", "context size", "context window", "context limit",
                     "prompt is too long", "prompt length", "input token count"}) &&
      has_any(said, {"exceed", "maximum", "too long", "too large", "greater", "overflow"})) {
    fail(Fault::limit,
         "the prompt does not fit the model's context ({}); ask something shorter, or start a new "
         "conversation",
         said);
  }
}

bool is_out_of_credit(const HttpResponse& response) {
  return response.status == 402 ||
         has_any(response.body, {"insufficient_quota", "credit balance", "spend limit"});
}

std::optional<double> leading_number(std::string_view text) {
  std::int64_t number = 0;
  const bool read =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return read ? std::optional<double>(number) : std::nullopt;
}

// The seconds that the server asks to be left alone.
std::optional<double> asked_wait(const HttpResponse& response) {
  if (const auto header = response.headers.find("retry-after-ms");
      header != response.headers.end()) {
    if (const auto millis = leading_number(header->second)) return *millis / 1000;
  }
  if (const auto header = response.headers.find("retry-after"); header != response.headers.end()) {
    if (const auto seconds = leading_number(header->second)) return seconds;
    const std::time_t date = curl_getdate(header->second.c_str(), nullptr);
    if (date >= 0) return std::difftime(date, std::time(nullptr));
  }
  const Json reply = parse_object(response.body).value_or(Json());
  for (const Json& detail : member(member(reply, "error"), "details")) {
    if (const auto seconds = leading_number(text_in(detail, "retryDelay"))) return seconds;
  }
  return std::nullopt;
}

[[noreturn]] void fail_status(const Server& server, const HttpResponse& response) {
  const int status = response.status;
  const auto json = parse_object(response.body);
  // An error page says nothing that its status does not.
  const bool wordless = trim(response.body).empty() || trim(response.body).starts_with('<');
  const std::string said = wordless ? "" : complaint(server, json.value_or(Json(response.body)));
  fail_if_too_long(said);
  const std::string what =
      formatted("{} answered {}{}", server.url, status, wordless ? "" : " (" + said + ")");
  if (is_out_of_credit(response)) {
    fail(Fault::unavailable, "{}; the account's credit or spending limit is used up", what);
  }
  if (status == 401 || status == 403 || (status == 400 && has_any(said, {"api key"}))) {
    if (!server.key_advice.empty()) fail(Fault::unavailable, "{}; {}", what, server.key_advice);
    fail(Fault::unavailable, "{}; {}", what,
         server.key.empty() ? "put its key in IBID_API_KEY" : "check the key in IBID_API_KEY");
  }
  if (status == 404) {
    fail(Fault::not_found,
         "{}; check the model's name and the address (an endpoint's usually ends in /v1)", what);
  }
  if (status == 413) fail(Fault::limit, "{}; the prompt is too large for it", what);
  if (status == 400 || status == 422) fail(Fault::usage, "{}", what);
  if (status < 400) fail(Fault::unavailable, "{}, a redirect; give the final address", what);
  if (status == 429) {
    const double seconds = asked_wait(response).value_or(0);
    fail(Fault::unavailable, "{}; its rate limit is reached, so try again {}", what,
         seconds > 1 ? formatted("in {:.0f} seconds", seconds) : "later");
  }
  fail(Fault::unavailable, "{}; try again later, or choose another model", what);
}

// How long to wait before another attempt; nothing if none is worth making.
std::optional<Millis> retry_wait(const HttpResponse& response, Millis backoff) {
  // From 520 on, they are a gateway's, or say "overloaded".
  constexpr std::array kPassing{408, 409, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529};
  const auto told = response.headers.find("x-should-retry");
  const bool passing = told == response.headers.end()
                           ? std::ranges::contains(kPassing, response.status)
                           : told->second == "true";
  if (!passing || is_out_of_credit(response)) return std::nullopt;
  const auto seconds = asked_wait(response);
  if (!seconds) return backoff;
  if (*seconds > kLongestRetryWait.count()) return std::nullopt;
  return Millis(static_cast<int>(std::max(*seconds, 0.0) * 1000));
}

HttpRequest request_for(const Server& server, std::string_view path, const std::string& body) {
  HttpRequest request{.method = body.empty() ? "GET" : "POST",
                      .url = server.url + std::string(path),
                      .headers = {"Content-Type: application/json"},
                      .body = body,
                      .silence_timeout = server.timeout,
                      .keep_open = true};
  request.headers.append_range(server.headers);
  if (!server.key.empty()) {
    request.headers.push_back(
        (server.key_header.empty() ? "Authorization: Bearer " : server.key_header + ": ") +
        server.key);
  }
  return request;
}

bool is_connection_fault(const Error& error) {
  return error.fault() == Fault::unavailable || error.fault() == Fault::timeout;
}

[[noreturn]] void fail_connection(const Server& server, const Error& error) {
  fail(error.fault(), "{}; {}", error.what(), server.advice);
}

bool reports_error(const Json& event) {
  return !member(event, "error").is_null() || text_in(event, "object") == "error" ||
         text_in(event, "type") == "error";
}

}  // namespace

Json fetch_json(const Server& server, std::string_view path, const std::string& body,
                const std::stop_token& stop) {
  const HttpRequest request = request_for(server, path, body);
  if (server.on_send && !body.empty()) server.on_send(request.url, body);
  HttpResponse response;
  try {
    response = http_send(request, stop);
  } catch (const Error& error) {
    if (is_connection_fault(error)) fail_connection(server, error);
    throw;
  }
  if (!response.ok()) fail_status(server, response);
  if (!Json::accept(response.body)) fail_garbled(server);
  return parse_json(response.body, formatted("the reply of {}{}", server.url, path));
}

bool stream_json(const Server& server, std::string_view path, const Json& body,
                 const std::function<bool(const Json&)>& on_event, const DeltaSink& on_wait,
                 const std::stop_token& stop) {
  HttpRequest request = request_for(server, path, json_text(body));
  Millis backoff = kFirstBackoff;
  for (int attempt = 1;; ++attempt, backoff *= 4) {
    if (server.on_send) server.on_send(request.url, request.body);
    bool begun = false;
    bool overloaded = false;
    EventReader reader(server, [&](const Json& event) {
      if (reports_error(event)) {
        overloaded = !begun && text_in(member(event, "error"), "type") == "overloaded_error";
        if (!overloaded || attempt == kAttempts) fail_reported(server, event);
        return false;
      }
      begun = true;
      return on_event(event);
    });
    request.has_enough = [&] { return reader.ended(); };
    bool answered = false;
    bool reading = false;
    std::optional<Millis> wait = backoff;
    std::string_view why = "The server did not take the request";
    try {
      const HttpResponse response = http_send(request, stop, [&](const auto&, auto bytes) {
        answered = reading = true;
        reader.feed(bytes);
        reading = false;
      });
      reading = true;
      if (response.ok()) {
        reader.finish();
        if (!overloaded) return reader.ended();
      } else {
        wait = retry_wait(response, backoff);
        if (!wait || attempt == kAttempts) fail_status(server, response);
        if (response.status == 429) why = "The provider's rate limit is reached";
      }
    } catch (const Error& error) {
      if (reading || !is_connection_fault(error)) throw;
      // A network may recover; a server on this machine that does not listen will not.
      if (answered || attempt == kAttempts || error.fault() == Fault::timeout ||
          is_loopback(server.url)) {
        fail_connection(server, error);
      }
    }
    const auto seconds = std::chrono::round<std::chrono::seconds>(*wait).count();
    on_wait(
        {Delta::Kind::status, formatted("{}; trying again{}", why,
                                        seconds > 1 ? formatted(" in {} seconds", seconds) : "")});
    pause_for(*wait, stop);
  }
}

void fail_reported(const Server& server, const Json& reply) {
  const std::string said = complaint(server, reply);
  fail_if_too_long(said);
  fail(Fault::unavailable, "{} failed: {}", server.url, said);
}

void fail_cut_off(const Server& server) {
  fail(Fault::unavailable, "the reply from {} broke off before its end; try again", server.url);
}

const Json& member(const Json& object, std::string_view name) {
  static const Json kNull;
  const auto found = object.find(name);
  return found == object.end() ? kNull : *found;
}

std::string text_in(const Json& object, std::string_view name) {
  const Json& value = member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

std::int64_t number_in(const Json& object, std::string_view name) {
  const Json& value = member(object, name);
  return value.is_number_integer() ? value.get<std::int64_t>() : 0;
}

std::string_view role_name(Role role) {
  constexpr std::array kNames{"system", "user", "assistant", "tool"};
  return kNames.at(std::to_underlying(role));
}

Json schema_of(const ToolSpec& tool) {
  return parse_json(tool.schema, "the schema of " + tool.name);
}

Json tools_json(const std::vector<ToolSpec>& tools) {
  Json list = Json::array();
  for (const ToolSpec& tool : tools) {
    const Json function{
        {"name", tool.name}, {"description", tool.description}, {"parameters", schema_of(tool)}};
    list.push_back({{"type", "function"}, {"function", function}});
  }
  return list;
}

std::string arguments_text(const Json& function) {
  const Json& arguments = member(function, "arguments");
  return arguments.is_structured() ? json_text(arguments) : text_in(function, "arguments");
}

Json arguments_object(const ToolCall& call) {
  return parse_object(call.arguments).value_or(Json::object());
}

std::string base64_of(const Image& image) {
  constexpr int kVariant = sodium_base64_VARIANT_ORIGINAL;
  std::string text(sodium_base64_encoded_len(image.bytes.size(), kVariant), '\0');
  sodium_bin2base64(text.data(), text.size(),
                    reinterpret_cast<const unsigned char*>(image.bytes.data()), image.bytes.size(),
                    kVariant);
  text.pop_back();
  return text;
}

std::string data_url(const Image& image) {
  return "data:" + image.media_type + ";base64," + base64_of(image);
}

}  // namespace ibid
