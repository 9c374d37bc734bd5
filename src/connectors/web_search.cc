#include "connectors/web_search.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/wire.h"

namespace ibid {
namespace {

constexpr std::size_t kMostResults = 6;
constexpr std::size_t kLongestUrl = 1000;
constexpr std::size_t kLargestReply = 4'000'000;
constexpr Millis kPatience{20'000};

// What stands between "//" and the path. Empty unless it is a web address.
std::string_view authority_of(std::string_view url) {
  const auto is_odd = [](char c) {
    return is_ascii(c) && (c <= ' ' || std::string_view("\x7f\\<>\"`").contains(c));
  };
  if (!(url.starts_with("https://") || url.starts_with("http://")) || url.size() > kLongestUrl ||
      std::ranges::any_of(url, is_odd)) {
    return {};
  }
  url.remove_prefix(url.find("//") + 2);
  const std::string_view authority = url.substr(0, url.find_first_of("/?#"));
  // In "https://bank.example@evil.example" the first name is only a user's.
  return authority.contains('@') ? std::string_view() : authority;
}

[[noreturn]] void fail_refused(const WebService& service, int status) {
  const bool is_brave = service.kind == WebService::Kind::brave;
  std::string_view why = "try again later";
  if (status < 400 || status == 404) why = "check its address in the settings";
  if (status == 429) why = "it has had too many searches; try again later";
  if (!is_brave && status == 403) why = "add json to search.formats in its settings.yml";
  if (is_brave && (status == 401 || status == 403 || status == 422)) {
    why = "check your key in the settings";
  }
  fail(Fault::unavailable, "{} answered with status {}: {}", service.name(), status, why);
}

Json reply_to(const WebService& service, std::string_view query, const std::stop_token& stop) {
  HttpRequest request{.url = search_url(service, query),
                      .headers = {"Accept: application/json"},
                      .silence_timeout = kPatience};
  if (service.kind == WebService::Kind::brave) {
    if (std::ranges::any_of(service.key, [](char c) { return c <= ' '; })) {
      fail(Fault::usage, "the key for Brave Search holds a space or a control character");
    }
    request.headers.push_back("X-Subscription-Token: " + service.key);
  }
  std::string body;
  const HttpResponse response =
      http_send(request, stop, [&](const HttpResponse&, std::string_view bytes) {
        body += bytes;
        if (body.size() > kLargestReply) {
          fail(Fault::limit, "{} sent more than {}", service.name(), size_text(kLargestReply));
        }
      });
  if (!response.ok()) fail_refused(service, response.status);
  try {
    return parse_json(body, "the results");
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::string WebService::name() const {
  return kind == Kind::brave ? "Brave Search" : formatted("SearXNG at {}", authority_of(address));
}

std::string checked_service_address(std::string_view address) {
  address = trim(address);
  if (authority_of(address).empty() || address.find_first_of("?#") != std::string_view::npos) {
    fail(Fault::usage, "give an address such as http://localhost:8888, with no password or query");
  }
  while (address.ends_with('/')) address.remove_suffix(1);
  if (address.ends_with("/search") && authority_of(address) != "search") {
    address = address.substr(0, address.rfind('/'));
  }
  return std::string(address);
}

std::string search_url(const WebService& service, std::string_view query) {
  const std::string words(query);
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, words.c_str(), static_cast<int>(words.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  const std::string_view q = escaped.get();
  if (service.kind == WebService::Kind::searxng) {
    return formatted("{}/search?q={}&format=json", service.address, q);
  }
  return formatted("{}/res/v1/web/search?q={}&count={}&result_filter=web&text_decorations=false",
                   service.address, q, kMostResults);
}

std::vector<WebResult> search_web(const WebService& service, std::string_view query,
                                  const std::stop_token& stop) {
  const bool is_brave = service.kind == WebService::Kind::brave;
  const Json reply = reply_to(service, query, stop);
  const Json& listed = member(is_brave ? member(reply, "web") : reply, "results");
  // Brave leaves the list out when it is empty.
  if (!listed.is_array() && !(is_brave && reply.is_object())) {
    fail(Fault::damaged, "{} gave no list of results; check its address in the settings",
         service.name());
  }
  std::vector<WebResult> results;
  for (const Json& one : listed) {
    WebResult result{text_in(one, "url"), text_in(one, "title"),
                     text_in(one, is_brave ? "description" : "content")};
    if (authority_of(result.url).empty() ||
        std::ranges::contains(results, result.url, &WebResult::url)) {
      continue;
    }
    results.push_back(std::move(result));
    if (results.size() == kMostResults) break;
  }
  if (results.empty() && !member(reply, "unresponsive_engines").empty()) {
    fail(Fault::unavailable, "{} found nothing, and some of its engines did not answer",
         service.name());
  }
  return results;
}

}  // namespace ibid
