#pragma once

#include <span>
#include <string>
#include <string_view>

// The services that ibid can talk to, as rows of data.
namespace ibid {

struct ProviderRow {
  std::string_view id;  // Also picks the protocol and its quirks (see ProviderAccess).
  std::string_view label;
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

// Without a slash at its end. Throws Fault::usage for what is not an http(s) address, or holds a
// password or a query, where a key could hide; the message does not repeat those.
std::string base_address(std::string_view url);
// Whether others on the network could read what is sent there.
bool is_unencrypted(const std::string& url);

}  // namespace ibid
