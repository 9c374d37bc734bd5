#pragma once

#include <span>
#include <string>
#include <string_view>

// The services that ibid can talk to, as rows of data.
namespace ibid {

enum class Protocol { openai_responses, anthropic, gemini, openai_compatible };

struct ProviderRow {
  std::string_view id;
  std::string_view label;
  Protocol protocol;
  // Up to and with the version, such as /v1, with no slash at its end. Empty if there is no usual.
  std::string_view address;
  std::string_view key_variable;  // Holds the key for `address`, and for no other. May be empty.
  // Run by a company: it wants a key, and counts as remote at whatever address it is reached.
  bool hosted = false;
};

// openai, anthropic, gemini, deepseek, mistral, xai, openrouter, lmstudio, llama-server, vllm and
// custom.
std::span<const ProviderRow> provider_rows();
// Throws Fault::usage, listing the ids there are.
const ProviderRow& provider_row(std::string_view id);

// A provider at an address, ready to be called. Never stored or shown, since it holds the key.
struct Connection {
  std::string id;  // Empty for an endpoint that was named by its address.
  const ProviderRow* provider = nullptr;
  std::string url;
  std::string key;         // May be empty.
  bool local = false;      // Whether what is sent to it stays on this machine.
  std::string key_advice;  // What to do if it answers 401 or 403.
};

// Without a slash at its end. Throws Fault::usage for what is not an http(s) address, or holds a
// password or a query, where a key could hide; the message does not repeat those.
std::string base_address(std::string_view url);
// Whether others on the network could read what is sent there.
bool is_unencrypted(const std::string& url);

}  // namespace ibid
