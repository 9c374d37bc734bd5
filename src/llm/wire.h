#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/json.h"
#include "llm/reply_builder.h"

// What the adapters share: JSON over HTTP, with retries and errors that say what to do.
namespace ibid {

struct Server {
  std::string url;
  std::string key;     // Sent as a bearer token unless empty, and never shown.
  std::string advice;  // What to do when it cannot be reached.
  Millis timeout{10'000};
  std::string key_header;            // Where the key goes instead, if not empty.
  std::string key_advice;            // What to do when the key is refused.
  std::vector<std::string> headers;  // "Name: value"
  // Is given each body before it is posted, at every attempt. What it throws stops the request.
  std::function<void(std::string_view url, std::string_view body)> on_send;
};

// One JSON document, by GET or, with a body, by POST. Not retried.
Json fetch_json(const Server& server, std::string_view path, const std::string& body,
                const std::stop_token& stop);

// Posts `body`, and passes on each JSON object of the reply, whether they come as server-sent
// events, one a line, or as a single document, until `on_event` returns false. Returns whether the
// end was announced, in that way or by "[DONE]". An object that reports an error is thrown.
//
// A busy or failing server is tried three times in all, but never again once it has answered;
// `on_wait` is told. A refused request is Fault::usage, a prompt that is too long Fault::limit.
bool stream_json(const Server& server, std::string_view path, const Json& body,
                 const std::function<bool(const Json&)>& on_event, const DeltaSink& on_wait,
                 const std::stop_token& stop);

[[noreturn]] void fail_cut_off(const Server& server);
// Throws the error that `reply` holds, in the server's own words but without the key.
[[noreturn]] void fail_reported(const Server& server, const Json& reply);

// Servers leave fields out or set them to null: those read as null, "" and 0.
const Json& member(const Json& object, std::string_view name);
std::string text_in(const Json& object, std::string_view name);
std::int64_t number_in(const Json& object, std::string_view name);

// The parts of a request and a reply that several protocols write alike.
std::string_view role_name(Role role);
Json schema_of(const ToolSpec& tool);
Json tools_json(const std::vector<ToolSpec>& tools);
std::string arguments_text(const Json& function);
// Servers refuse a transcript with arguments that are not an object, so those are sent as {}.
Json arguments_object(const ToolCall& call);
std::string base64_of(const Image& image);
std::string data_url(const Image& image);

}  // namespace ibid
