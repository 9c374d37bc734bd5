#include "llm/wire.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr int kAttempts = 3;
constexpr Millis kFirstBackoff{250};
constexpr std::chrono::seconds kLongestRetryWait{30};
constexpr std::size_t kMaxEventBytes = 16'000'000;

std::optional<Json> parse_object(std::string_view text) {
  if (!trim(text).starts_with('{') || !Json::accept(text)) return std::nullopt;
  return parse_json(text, "the model's reply");
}

// The server's own words about a failure, fit for one line of a terminal.
std::string complaint(const Server& server, const Json& reply) {
  const Json& error = reply.contains("error") ? member(reply, "error") : reply;
  std::string text = error.is_string() ? error.get<std::string>() : text_in(error, "message");
  if (text.empty()) text = json_text(error);
  if (!server.key.empty()) {
    for (auto at = text.find(server.key); at != std::string::npos;
         at = text.find(server.key, at + 3)) {
      text.replace(at, server.key.size(), "***");
    }
  }
  std::ranges::replace_if(text, [](char c) { return is_ascii(c) && c < ' '; }, ' ');
  return std::string(clip(collapse_spaces(text), 400));
}

void fail_if_too_long(const std::string& said) {
  const std::string lower = ascii_lower(said);
  const auto has_any = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return lower.contains(phrase); });
  };
  if (has_any({"context length", "context size", "context window", "prompt is too long"}) &&
      has_any({"exceed", "maximum", "too long", "greater", "overflow"})) {
    fail(Fault::limit,
         "the prompt does not fit the model's context ({}); ask something shorter, or start a new "
         "conversation",
         said);
  }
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
  if (status == 401 || status == 403) {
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
  fail(Fault::unavailable, "{}; try again later, or choose another model", what);
}

// How long to wait before another attempt; nothing if none is worth making.
std::optional<Millis> retry_wait(const HttpResponse& response, Millis backoff) {
  constexpr std::array kPassing{408, 429, 500, 502, 503, 504, 529};
  if (!std::ranges::contains(kPassing, response.status)) return std::nullopt;
  const auto header = response.headers.find("retry-after");
  if (header == response.headers.end()) return backoff;
  const std::string& value = header->second;
  std::int64_t seconds = 0;
  if (std::from_chars(value.data(), value.data() + value.size(), seconds).ec != std::errc()) {
    const std::time_t date = curl_getdate(value.c_str(), nullptr);
    if (date < 0) return backoff;
    seconds = date - std::time(nullptr);
  }
  if (seconds > kLongestRetryWait.count()) return std::nullopt;
  return std::chrono::seconds(std::max<std::int64_t>(seconds, 0));
}

HttpRequest request_for(const Server& server, std::string_view path, const std::string& body) {
  HttpRequest request{.method = body.empty() ? "GET" : "POST",
                      .url = server.url + std::string(path),
                      .headers = {"Content-Type: application/json"},
                      .body = body,
                      .silence_timeout = server.timeout};
  if (!server.key.empty()) request.headers.push_back("Authorization: Bearer " + server.key);
  return request;
}

bool is_connection_fault(const Error& error) {
  return error.fault() == Fault::unavailable || error.fault() == Fault::timeout;
}

[[noreturn]] void fail_connection(const Server& server, const Error& error) {
  fail(error.fault(), "{}; {}", error.what(), server.advice);
}

// Cuts a body into JSON objects.
class EventReader {
 public:
  // Thrown to hang up on a server that keeps the connection open after the end.
  struct End {};

  EventReader(const Server& server, const std::function<bool(const Json&)>& on_event)
      : server_(server), on_event_(on_event) {}

  void feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      take_line(line_.append(bytes.substr(0, end)));
      line_.clear();
      bytes.remove_prefix(end + 1);
    }
    line_ += bytes;
    if (line_.size() + event_.size() > kMaxEventBytes) {
      fail(Fault::limit, "{} sent more than {} at once", server_.url, size_text(kMaxEventBytes));
    }
  }

  void finish() {
    take_line(line_);
    if (event_.empty() || dispatch()) return;
    if (!trim(event_).starts_with('{')) fail_garbled();
    fail_cut_off(server_);
  }

 private:
  void take_line(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (trim(line).empty()) {
      if (in_data_) fail_garbled();
      return;
    }
    for (const std::string_view field : {":", "event:", "id:", "retry:"}) {
      if (line.starts_with(field)) return;
    }
    if (line.starts_with("data:")) {
      line = trim(line.substr(5));
      if (line == "[DONE]") throw End();
      if (line.empty()) return;
      in_data_ = true;
    }
    event_.append(line).push_back('\n');
    // An indented line is inside a document, which is then not parsed over and over.
    if (!is_space(line.front()) && trim(line).ends_with('}')) dispatch();
  }

  bool dispatch() {
    const auto event = parse_object(event_);
    if (!event) return false;
    event_.clear();
    in_data_ = false;
    if (!member(*event, "error").is_null() || text_in(*event, "object") == "error") {
      const std::string said = complaint(server_, *event);
      fail_if_too_long(said);
      fail(Fault::unavailable, "{} failed: {}", server_.url, said);
    }
    if (!on_event_(*event)) throw End();
    return true;
  }

  [[noreturn]] void fail_garbled() const {
    fail(Fault::damaged, "{} sent something that is not JSON; check the address", server_.url);
  }

  const Server& server_;
  const std::function<bool(const Json&)>& on_event_;
  std::string line_;
  std::string event_;
  bool in_data_ = false;  // Within a server-sent event, which a blank line ends.
};

}  // namespace

Json fetch_json(const Server& server, std::string_view path, const std::string& body,
                const std::stop_token& stop) {
  HttpResponse response;
  try {
    response = http_send(request_for(server, path, body), stop);
  } catch (const Error& error) {
    if (is_connection_fault(error)) fail_connection(server, error);
    throw;
  }
  if (!response.ok()) fail_status(server, response);
  return parse_json(response.body, formatted("the reply of {}{}", server.url, path));
}

bool stream_json(const Server& server, std::string_view path, const Json& body,
                 const std::function<bool(const Json&)>& on_event, const DeltaSink& on_wait,
                 const std::stop_token& stop) {
  const HttpRequest request = request_for(server, path, json_text(body));
  Millis backoff = kFirstBackoff;
  for (int attempt = 1;; ++attempt, backoff *= 4) {
    EventReader reader(server, on_event);
    bool answered = false;
    bool reading = false;
    std::optional<Millis> wait = backoff;
    try {
      const HttpResponse response = http_send(request, stop, [&](const auto&, auto bytes) {
        answered = reading = true;
        reader.feed(bytes);
        reading = false;
      });
      reading = true;
      if (response.ok()) {
        reader.finish();
        return false;
      }
      wait = retry_wait(response, backoff);
      if (!wait || attempt == kAttempts) fail_status(server, response);
    } catch (const EventReader::End&) {
      return true;
    } catch (const Error& error) {
      if (reading || !is_connection_fault(error)) throw;
      // A network may recover; a server on this machine that does not listen will not.
      if (answered || attempt == kAttempts || error.fault() == Fault::timeout ||
          is_loopback(server.url)) {
        fail_connection(server, error);
      }
    }
    on_wait({Delta::Kind::status, "The server did not take the request; trying again"});
    pause_for(*wait, stop);
  }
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

Json tools_json(const std::vector<ToolSpec>& tools) {
  Json list = Json::array();
  for (const ToolSpec& tool : tools) {
    const Json function{{"name", tool.name},
                        {"description", tool.description},
                        {"parameters", parse_json(tool.schema, "the schema of " + tool.name)}};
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

}  // namespace ibid
