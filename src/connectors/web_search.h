#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

struct WebService {
  enum class Kind { searxng, brave };

  Kind kind;
  std::string address;  // Without the path of the search itself.
  std::string key;

  // "SearXNG at search.example.org".
  std::string name() const;
};

// The title and the text are HTML, as the service gave them.
struct WebResult {
  std::string url;  // http or https, with no space or control character.
  std::string title;
  std::string text;
};

// Throws Fault::usage for what is no http(s) address, or holds a password or a query.
std::string checked_service_address(std::string_view address);

// All that search_web() sends, apart from the key.
std::string search_url(const WebService& service, std::string_view query);

// Best first, each address once. Follows no redirect and opens no result. A failure's message
// names the cause, and holds none of the service's words.
std::vector<WebResult> search_web(const WebService& service, std::string_view query,
                                  const std::stop_token& stop);

}  // namespace ibid
