#include "server/routes.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/vaults/workspace.h"
#include "base/text.h"
#include "retrieval/span.h"
#include "server/dispatch.h"

namespace ibid {
namespace {

bool matches(std::string_view pattern, const std::vector<std::string_view>& parts,
             std::map<std::string, std::string>& parameters) {
  const std::vector<std::string_view> wanted = split(pattern, '/');
  if (wanted.size() != parts.size()) return false;
  parameters.clear();
  for (const auto [expected, part] : std::views::zip(wanted, parts)) {
    if (expected.starts_with(':')) {
      parameters.emplace(expected.substr(1), part);
    } else if (expected != part) {
      return false;
    }
  }
  return true;
}

AnyReply run(const Router::Route& route, const Request& request) {
  if (const auto* file = std::get_if<Router::FileHandler>(&route.handler)) return (*file)(request);
  if (const auto* events = std::get_if<Router::EventHandler>(&route.handler)) {
    return (*events)(request);
  }
  if (const auto* text = std::get_if<Router::TextHandler>(&route.handler)) {
    return JsonReply{.body = (*text)(request)};
  }
  const Json result = std::get<Router::JsonHandler>(route.handler)(request);
  return JsonReply{.body = result.is_null() ? "{}" : json_text(result)};
}

std::pair<int, std::string_view> status_of(Fault fault) {
  switch (fault) {
    case Fault::usage:
      return {400, "usage"};
    case Fault::not_found:
      return {404, "not_found"};
    case Fault::conflict:
      return {409, "conflict"};
    case Fault::limit:
      return {413, "limit"};
    case Fault::unavailable:
    case Fault::cancelled:
      return {503, "unavailable"};
    case Fault::timeout:
      return {503, "timeout"};
    case Fault::damaged:
      return {500, "damaged"};
    case Fault::io:
      break;
  }
  return {500, "io"};
}

}  // namespace

std::optional<std::string> Request::value(const std::string& name) const {
  const auto found = query.find(name);
  if (found == query.end()) return std::nullopt;
  return found->second;
}

std::vector<std::string> Request::values(const std::string& name) const {
  const auto [first, last] = query.equal_range(name);
  return std::ranges::subrange(first, last) | std::views::values | std::ranges::to<std::vector>();
}

std::string Request::required(const std::string& name) const {
  auto found = value(name);
  if (!found) fail(Fault::usage, "this call needs ?{}=", name);
  return *std::move(found);
}

std::size_t Request::number(const std::string& name, std::size_t fallback) const {
  const std::string text = value(name).value_or("");
  if (text.empty()) return fallback;
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    fail(Fault::usage, "{} must be a whole number", name);
  }
  return number;
}

Json Request::json() const {
  if (body.empty()) return Json::object();
  try {
    Json parsed = parse_json(body, "the request");
    if (!parsed.is_object()) fail(Fault::usage, "the request must be a JSON object");
    return parsed;
  } catch (const Error& error) {
    throw Error(Fault::usage, error.what());
  }
}

void Router::json(std::string method, std::string pattern, JsonHandler handler) {
  routes_.push_back({std::move(method), std::move(pattern), std::move(handler)});
}

void Router::json_text(std::string pattern, TextHandler handler) {
  routes_.push_back({"GET", std::move(pattern), std::move(handler)});
}

void Router::file(std::string pattern, FileHandler handler) {
  routes_.push_back({"GET", std::move(pattern), std::move(handler)});
}

void Router::events(std::string pattern, EventHandler handler) {
  routes_.push_back({"GET", std::move(pattern), std::move(handler)});
}

JsonReply failure(int status, std::string_view fault, std::string_view message) {
  return {status, json_text({{"error", message}, {"fault", fault}})};
}

AnyReply dispatch(const Router& router, std::string_view method, std::string_view path,
                  Request request) {
  const std::vector<std::string_view> parts = split(path, '/');
  try {
    for (const Router::Route& route : router.routes()) {
      if (route.method == method && matches(route.pattern, parts, request.parameters)) {
        return run(route, request);
      }
    }
    fail(Fault::not_found, "there is no call {} {}", method, path);
  } catch (const Error& error) {
    const auto [status, fault] = status_of(error.fault());
    return failure(status, fault, error.what());
  } catch (const Json::exception& error) {
    // Past the library's own label, such as "[json.exception.type_error.302] ".
    const std::string_view reason = error.what();
    return failure(400, "usage",
                   formatted("the request is malformed: {}", reason.substr(reason.find(' ') + 1)));
  } catch (const std::exception& error) {
    return failure(500, "io", error.what());
  }
}

Json span_json(const Span& span, Workspace& workspace) {
  Json json = to_json(span, "text");
  json.erase("text");
  if (span.vault.empty()) {
    json.erase("vault");
  } else if (const auto vault = workspace.vault_at(span.vault)) {
    json["vault_id"] = vault->id();
  }
  return json;
}

}  // namespace ibid
