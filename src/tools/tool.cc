#include "tools/tool.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "edits/properties.h"

namespace ibid {
namespace {

using Type = Parameter::Type;

constexpr std::array kTypeNames = {"string", "integer", "boolean", "array", "string"};

std::optional<Json> as_text(const Json& value) {
  if (value.is_structured()) return std::nullopt;
  return value.is_string() ? value : Json(json_text(value));
}

std::optional<Json> converted(const Json& value, Type type) {
  if (type == Type::text_or_list && value.is_array()) {
    const auto items = converted(value, Type::texts);
    return items ? std::optional<Json>(json_text(*items)) : std::nullopt;
  }
  if (type == Type::text || type == Type::text_or_list) return as_text(value);
  Json read = value;
  if (value.is_string()) {
    const auto flat = [](int depth, Json::parse_event_t, Json&) { return depth < 2; };
    read = Json::parse(value.get_ref<const std::string&>(), flat, false);
  }
  if (type == Type::number) {
    return read.is_number_integer() ? std::optional<Json>(read) : std::nullopt;
  }
  if (type == Type::flag) return read.is_boolean() ? std::optional<Json>(read) : std::nullopt;
  // As in "[a, b]" and "['a', 'b']". "[Draft] Plan [2]" is a name.
  if (const std::string text = value.is_string() ? value.get<std::string>() : "";
      !read.is_array() && text.starts_with('[') && text.ends_with(']') &&
      text.find_first_of("[]", 1) == text.size() - 1) {
    return std::optional<Json>(std::in_place, property_value(text).items);
  }
  // "[[Plan]]" is no JSON, and "[[2026]]" is not meant to be.
  if (!read.is_array() || (value.is_string() && !json_text(value).contains("\\\""))) {
    read = Json::array({value});
  }
  for (Json& item : read) {
    const auto text = as_text(item);
    if (!text) return std::nullopt;
    item = *text;
  }
  return std::optional<Json>(std::in_place, std::move(read));
}

}  // namespace

std::string_view name_of(Effect effect) {
  constexpr std::array kNames = {"read", "write", "delete", "memory", "setting", "network"};
  return kNames.at(std::to_underlying(effect));
}

std::string schema_of(std::span<const Parameter> parameters) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const Parameter& parameter : parameters) {
    Json property = {{"type", kTypeNames.at(std::to_underlying(parameter.type))}};
    if (parameter.type == Type::texts) property["items"] = {{"type", "string"}};
    if (!parameter.choices.empty()) property["enum"] = split(parameter.choices, '|');
    if (!parameter.help.empty()) property["description"] = parameter.help;
    schema["properties"][parameter.name] = std::move(property);
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  return json_text(schema);
}

Json Arguments::checked(const Json& given, std::span<const Parameter> parameters) {
  const auto refuse = [&](std::string_view problem) {
    std::vector<std::string> names;
    for (const Parameter& one : parameters) {
      names.push_back(formatted("{}{}", one.name, one.required ? "" : " (optional)"));
    }
    fail(Fault::usage, "{}; the arguments are: {}", problem,
         names.empty() ? "none" : join(names, ", "));
  };
  if (!given.is_object()) refuse("the arguments must be one JSON object");
  Json object = Json::object();
  for (const auto& [name, value] : given.items()) {
    if (value.is_null()) continue;
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) refuse(formatted("there is no argument \"{}\"", name));
    const bool is_blank = value.is_string() && value.get_ref<const std::string&>().empty();
    const bool is_text = parameter->type == Type::text || parameter->type == Type::text_or_list;
    if (is_blank && (!is_text || !parameter->choices.empty())) continue;
    auto taken = converted(value, parameter->type);
    if (!taken) {
      refuse(formatted("{} must be of type {}", name,
                       kTypeNames.at(std::to_underlying(parameter->type))));
    }
    if (!parameter->choices.empty()) {
      const std::string choice = ascii_lower(taken->get<std::string>());
      if (!std::ranges::contains(split(parameter->choices, '|'), choice)) {
        fail(Fault::usage, "{} is one of {}", name, parameter->choices);
      }
      *taken = choice;
    }
    object[name] = *std::move(taken);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.required && !object.contains(parameter.name)) {
      refuse(formatted("{} is missing", parameter.name));
    }
  }
  return object;
}

bool Arguments::has(const char* name) const { return object_.contains(name); }
std::string Arguments::text(const char* name) const { return object_.value(name, ""); }
bool Arguments::flag(const char* name) const { return object_.value(name, false); }

std::int64_t Arguments::number(const char* name, std::int64_t fallback) const {
  return object_.value(name, fallback);
}

std::vector<std::string> Arguments::texts(const char* name) const {
  return object_.value(name, std::vector<std::string>());
}

}  // namespace ibid
