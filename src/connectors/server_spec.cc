#include "connectors/server_spec.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "base/home.h"
#include "base/http.h"
#include "base/text.h"

namespace ibid::mcp {
namespace {

constexpr std::size_t kMaxNameBytes = 24;
constexpr int kMaxTimeout = 3600;
// A shorter value is a setting such as DEBUG=1, and blanking it would spoil results.
constexpr std::size_t kShortestSecret = 8;

void check_variable(std::string_view name) {
  const auto fits = [](char c) { return is_alnum(c) || c == '_'; };
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, fits)) {
    fail(Fault::usage, "give only the name of an environment variable; ibid stores no values");
  }
}

void check_address(const ServerSpec& spec) {
  const bool is_local = is_loopback(spec.url);
  const std::string_view rest = std::string_view(spec.url).substr(spec.url.find("//") + 2);
  if (rest.substr(0, rest.find('/')).contains('@')) {
    fail(Fault::usage, "an address may not hold a password; name a variable with the token");
  }
  if (!spec.variables.empty()) fail(Fault::usage, "only a command can be given variables");
  if (spec.token_variable.empty()) return;
  check_variable(spec.token_variable);
  if (!is_local && !ascii_lower(spec.url).starts_with("https:")) {
    fail(Fault::usage, "a token is sent to another machine only over https");
  }
}

}  // namespace

void check(const ServerSpec& spec) {
  const auto fits = [](char c) { return is_lower(c) || is_digit(c) || c == '-'; };
  if (spec.name.empty() || spec.name.size() > kMaxNameBytes || !is_lower(spec.name.front()) ||
      !std::ranges::all_of(spec.name, fits)) {
    fail(Fault::usage,
         "a server's name starts with a letter, and has up to {} small letters, digits and hyphens",
         kMaxNameBytes);
  }
  if (spec.timeout_seconds < 1 || spec.timeout_seconds > kMaxTimeout) {
    fail(Fault::usage, "the timeout is from 1 to {} seconds", kMaxTimeout);
  }
  if (spec.command.empty() == spec.url.empty()) {
    fail(Fault::usage, "a server needs either a command or an address");
  }
  if (!spec.url.empty()) return check_address(spec);
  if (!spec.token_variable.empty()) fail(Fault::usage, "only an address can be given a token");
  if (spec.command.front().contains('=')) {
    fail(Fault::usage, "a command starts with its program; name its variables separately");
  }
  std::ranges::for_each(spec.variables, check_variable);
}

Json to_json(const ServerSpec& spec) {
  Json json = {{"name", spec.name}, {"timeout", spec.timeout_seconds}};
  if (spec.url.empty()) {
    json["command"] = spec.command;
    json["folder"] = spec.folder.native();
    json["variables"] = spec.variables;
  } else {
    json["url"] = spec.url;
    json["token_variable"] = spec.token_variable;
  }
  return json;
}

ServerSpec server_from(const Json& json) {
  return {.name = json.at("name"),
          .command = json.value("command", std::vector<std::string>()),
          .folder = json.value("folder", ""),
          .variables = json.value("variables", std::vector<std::string>()),
          .url = json.value("url", ""),
          .token_variable = json.value("token_variable", ""),
          .timeout_seconds = json.at("timeout")};
}

std::string secret(const ServerSpec& spec, const std::string& variable) {
  auto value = environment(variable.c_str());
  if (!value) {
    fail(Fault::usage, "the MCP server {} needs {}; set that variable where ibid is started",
         spec.name, variable);
  }
  return *std::move(value);
}

std::string without_secrets(const ServerSpec& spec, std::string text) {
  std::vector<std::string> names = spec.variables;
  if (!spec.token_variable.empty()) names.push_back(spec.token_variable);
  for (const std::string& name : names) {
    const std::string value = environment(name.c_str()).value_or("");
    if (value.size() < kShortestSecret) continue;
    std::string clean;
    std::size_t start = 0;
    for (std::size_t at = text.find(value); at != std::string::npos; at = text.find(value, start)) {
      clean.append(text, start, at - start).append("$").append(name);
      start = at + value.size();
    }
    text = clean.append(text, start);
  }
  return text;
}

std::vector<std::string> words_of_command(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    const bool starts_word = !std::exchange(in_word, true);
    if (starts_word) words.emplace_back();
    const char next = at + 1 < line.size() ? line[at + 1] : '\0';
    if (starts_word && c == '~' && next == '/') {
      words.back() = user_folder();
    } else if (c == '\\' && next != 0 &&
               (quote == 0 || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += line[++at];
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) fail(Fault::usage, "the command has a {} that is not closed", quote);
  return words;
}

std::string command_line(const std::vector<std::string>& words) {
  const auto is_plain = [](char c) {
    return is_alnum(c) || std::string_view("_-+=:,./@").contains(c);
  };
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      quoted.push_back(word);
      continue;
    }
    std::string& text = quoted.emplace_back("'");
    for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
    text += '\'';
  }
  return join(quoted, " ");
}

}  // namespace ibid::mcp
