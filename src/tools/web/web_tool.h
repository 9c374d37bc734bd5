#pragma once

#include "connectors/web_search.h"
#include "grounding/web_source.h"
#include "tools/tool.h"

namespace ibid {

inline constexpr std::string_view kWebSearchTool = "web_search";

// The way out to a search service.
struct WebAccess {
  std::string service;  // As the card names it.
  // What would be sent for these words.
  std::function<std::string(std::string_view query)> masked;
  // See Outcome::must_ask. Optional.
  std::function<std::string(std::string_view query)> must_ask;
  std::function<std::vector<WebResult>(const std::string& query, const std::stop_token& stop)> send;
};

// Without `send`, it refuses every call.
Tool web_search_tool(WebAccess access = {});

// A result as a model reads it.
std::string web_excerpt_text(const Span& excerpt);

}  // namespace ibid
