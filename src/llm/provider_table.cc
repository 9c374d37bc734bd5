#include "llm/provider_table.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr auto kRows = std::to_array<ProviderRow>({
    {"openai", "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", true},
    {"anthropic", "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", true},
    {"gemini", "Gemini", "https://generativelanguage.googleapis.com/v1", "GEMINI_API_KEY", true},
    {"deepseek", "DeepSeek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY", true},
    {"mistral", "Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", true},
    {"xai", "xAI", "https://api.x.ai/v1", "XAI_API_KEY", true},
    {"openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", true},
    {"lmstudio", "LM Studio", "http://127.0.0.1:1234/v1", ""},
    {"llama-server", "llama-server", "http://127.0.0.1:8080/v1", "LLAMA_API_KEY"},
    {"vllm", "vLLM", "http://127.0.0.1:8000/v1", "VLLM_API_KEY"},
    {"custom", "Other endpoint", "", ""},
});

}  // namespace

std::span<const ProviderRow> provider_rows() { return kRows; }

const ProviderRow& provider_row(std::string_view id) {
  std::vector<std::string> ids;
  for (const ProviderRow& row : kRows) {
    if (row.id == id) return row;
    ids.emplace_back(row.id);
  }
  fail(Fault::usage, "there is no such provider; there are {}", join(ids, ", "));
}

std::string base_address(std::string_view url) {
  url = trim(url);
  const std::size_t scheme = url.find("://");
  if (scheme == std::string_view::npos) {
    fail(Fault::usage, "that is not an address that starts with http:// or https://");
  }
  const std::string_view rest = url.substr(scheme + 3);
  if (rest.substr(0, rest.find('/')).contains('@') || rest.contains('?') || rest.contains('#')) {
    fail(Fault::usage,
         "an address must not hold a password, a ? or a #; give a key with `ibid connection key`, "
         "or in IBID_API_KEY");
  }
  is_loopback(std::string(url));  // Refuses what is not an address.
  while (url.ends_with('/')) url.remove_suffix(1);
  return std::string(url);
}

bool is_unencrypted(const std::string& url) {
  return !is_loopback(url) && !ascii_lower(url).starts_with("https:");
}

}  // namespace ibid
