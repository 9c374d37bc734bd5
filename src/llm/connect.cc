#include "llm/connect.h"

#include "base/error.h"
#include "base/text.h"
#include "llm/built_in.h"
#include "llm/ollama.h"
#include "llm/openai.h"
#include "llm/provider_table.h"

namespace ibid {
namespace {

constexpr std::string_view kOllamaPrefix = "ollama:";
constexpr std::string_view kAgentPrefix = "agent:";

}  // namespace

ModelChoice ModelChoice::parse(std::string_view text) {
  text = trim(text);
  ModelChoice choice{.name = std::string(text)};
  if (text.starts_with(kOllamaPrefix)) {
    text.remove_prefix(kOllamaPrefix.size());
    const std::size_t at = text.find('@');
    choice = {Provider::ollama, std::string(text.substr(0, at))};
    if (at != std::string_view::npos) choice.url = base_address(text.substr(at + 1));
  } else if (text.starts_with(kAgentPrefix)) {
    choice = {Provider::agent, std::string(text.substr(kAgentPrefix.size()))};
  } else if (text.starts_with('@')) {
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos || slash == 1) {
      fail(Fault::usage, "a connection's model is written @CONNECTION/NAME; see `ibid model list`");
    }
    choice = {.provider = Provider::connection,
              .name = std::string(text.substr(slash + 1)),
              .connection = std::string(text.substr(1, slash - 1))};
  } else if (text.contains("://")) {
    const std::size_t mark = text.find('#');
    return {Provider::endpoint,
            std::string(mark == std::string_view::npos ? "" : text.substr(mark + 1)),
            base_address(text.substr(0, mark))};
  }
  if (choice.name.empty()) fail(Fault::usage, "a model needs a name; see `ibid model list`");
  return choice;
}

std::string ModelChoice::text() const {
  if (provider == Provider::built_in) return name;
  if (provider == Provider::agent) return formatted("{}{}", kAgentPrefix, name);
  if (provider == Provider::connection) return formatted("@{}/{}", connection, name);
  if (provider == Provider::endpoint) return name.empty() ? url : url + "#" + name;
  return formatted("{}{}{}{}", kOllamaPrefix, name, url.empty() ? "" : "@", url);
}

std::unique_ptr<ChatModel> connect(const ModelChoice& choice, const ModelOptions& options,
                                   const Home& home, const std::stop_token& stop) {
  using enum ModelChoice::Provider;
  if (choice.provider == built_in) return connect_built_in(choice.name, options, home);
  if (choice.provider == agent || choice.provider == connection) {
    fail(Fault::usage, "{} cannot be used for this; choose another model", choice.text());
  }
  ModelChoice checked = choice;
  if (choice.provider == endpoint || !choice.url.empty()) checked.url = base_address(choice.url);
  if (choice.provider == endpoint && is_unencrypted(checked.url) && environment("IBID_API_KEY")) {
    fail(Fault::usage,
         "the key in IBID_API_KEY would travel unencrypted to {0}; use https, unset the variable, "
         "or allow it with `ibid connection add NAME --address {0} --key-variable IBID_API_KEY "
         "--allow-http`",
         checked.url);
  }
  return choice.provider == ollama ? connect_ollama(checked, options, stop)
                                   : connect_endpoint(checked, options, stop);
}

}  // namespace ibid
