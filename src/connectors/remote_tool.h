#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace ibid::mcp {

// A tool as another server describes it, cut to size. Nothing in it is trusted.
struct RemoteTool {
  std::string name;
  std::string description;
  std::string schema;
};

// Throws Fault::damaged or Fault::limit, with the reason, for a tool that cannot be offered.
RemoteTool remote_tool_from(const Json& definition);

// The arguments that the schema wants repeated as "Mcp-Param-" headers. Throws Fault::damaged if it
// asks for that wrongly.
std::vector<std::string> mirrored_headers(const Json& schema, const Json& arguments);

// What a model can read of a `CallToolResult`.
std::string result_text(const Json& result);

}  // namespace ibid::mcp
