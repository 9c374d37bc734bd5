#include "connectors/remote_tool.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"

namespace ibid::mcp {
namespace {

constexpr std::size_t kMaxNameBytes = 128;
constexpr std::size_t kMaxDescriptionBytes = 1000;
constexpr std::size_t kMaxSchemaBytes = 16'000;
constexpr const char* kMirror = "x-mcp-header";

class Mirror {
 public:
  // `is_reachable`: only "properties" lead here from the root.
  void visit(const Json& schema, const Json& value, bool is_reachable) {
    if (!schema.is_structured()) return;
    for (const auto& [key, part] : schema.items()) {
      if (key == kMirror) {
        if (!is_reachable) fail(Fault::damaged, "it has an {} out of place", kMirror);
        add(schema, value);
      } else if (key == "properties" && part.is_object()) {
        for (const auto& [name, property] : part.items()) {
          visit(property, member(value, name), is_reachable);
        }
      } else if (key != "default" && key != "const" && key != "enum" && key != "examples") {
        visit(part, {}, false);
      }
    }
  }

  std::vector<std::string> headers;

 private:
  void add(const Json& schema, const Json& value) {
    const std::string name = text_in(schema, kMirror);
    const std::string type = text_in(schema, "type");
    const auto fits = [](char c) {
      return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
    };
    if (name.empty() || !std::ranges::all_of(name, fits) ||
        !names_.insert(ascii_lower(name)).second ||
        (type != "string" && type != "integer" && type != "boolean")) {
      fail(Fault::damaged, "it has an {} that is not valid", kMirror);
    }
    if (value.is_null()) return;
    const std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
    headers.push_back(formatted("Mcp-Param-{}: {}", name, to_header(text)));
  }

  std::set<std::string> names_;
};

std::string part_text(const Json& part) {
  const std::string type = text_in(part, "type");
  if (type == "text") return text_in(part, "text");
  if (type == "resource_link") {
    return formatted("[link: {} {}]", text_in(part, "name"), text_in(part, "uri"));
  }
  const Json& resource = member(part, "resource");
  if (resource.contains("text")) {
    return formatted("{}:\n{}", text_in(resource, "uri"), text_in(resource, "text"));
  }
  return formatted("[{} left out: only text is read]", type.empty() ? "a part" : type);
}

}  // namespace

RemoteTool remote_tool_from(const Json& definition) {
  RemoteTool tool{
      text_in(definition, "name"),
      std::string(clip(trim(text_in(definition, "description")), kMaxDescriptionBytes))};
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (tool.name.empty() || tool.name.size() > kMaxNameBytes ||
      !std::ranges::all_of(tool.name, is_visible)) {
    fail(Fault::damaged, "its name is not valid");
  }
  Json schema = member(definition, "inputSchema");
  if (text_in(schema, "type") != "object") fail(Fault::damaged, "its arguments are no object");
  // Some model servers insist on it.
  if (!schema.contains("properties")) schema["properties"] = Json::object();
  tool.schema = json_text(schema);
  if (tool.schema.size() > kMaxSchemaBytes) {
    fail(Fault::limit, "its schema is longer than {}", size_text(kMaxSchemaBytes));
  }
  return tool;
}

std::vector<std::string> mirrored_headers(const Json& schema, const Json& arguments) {
  Mirror mirror;
  mirror.visit(schema, arguments, true);
  return std::move(mirror.headers);
}

std::string result_text(const Json& result) {
  std::vector<std::string> parts;
  const Json& content = member(result, "content");
  if (content.is_array()) {
    for (const Json& part : content) parts.push_back(part_text(part));
  }
  const Json& structured = member(result, "structuredContent");
  if (parts.empty() && !structured.is_null()) parts.push_back(json_text(structured));
  return join(parts, "\n");
}

}  // namespace ibid::mcp
