#include "llm/connect.h"

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "llm/built_in.h"
#include "llm/ollama.h"
#include "llm/openai.h"

namespace ibid {
namespace {

constexpr std::string_view kOllamaPrefix = "ollama:";

std::string base_url(std::string_view url) {
  is_loopback(std::string(url));  // Refuses what is not an address.
  const std::string_view rest = url.substr(url.find("://") + 3);
  if (rest.substr(0, rest.find('/')).contains('@')) {
    fail(Fault::usage, "an address must not hold a password; put the key in IBID_API_KEY");
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  return std::string(url);
}

}  // namespace

ModelChoice ModelChoice::parse(std::string_view text) {
  text = trim(text);
  ModelChoice choice{.name = std::string(text)};
  if (text.starts_with(kOllamaPrefix)) {
    text.remove_prefix(kOllamaPrefix.size());
    const std::size_t at = text.find('@');
    choice = {Provider::ollama, std::string(text.substr(0, at))};
    if (at != std::string_view::npos) choice.url = base_url(text.substr(at + 1));
  } else if (text.contains("://")) {
    const std::size_t mark = text.find('#');
    return {Provider::endpoint,
            std::string(mark == std::string_view::npos ? "" : text.substr(mark + 1)),
            base_url(text.substr(0, mark))};
  }
  if (choice.name.empty()) fail(Fault::usage, "a model needs a name; see `ibid model list`");
  return choice;
}

std::string ModelChoice::text() const {
  if (provider == Provider::built_in) return name;
  if (provider == Provider::endpoint) return name.empty() ? url : url + "#" + name;
  return formatted("{}{}{}{}", kOllamaPrefix, name, url.empty() ? "" : "@", url);
}

std::unique_ptr<ChatModel> connect(const ModelChoice& choice, const ModelOptions& options,
                                   const Home& home, const std::stop_token& stop) {
  using enum ModelChoice::Provider;
  if (choice.provider == built_in) return connect_built_in(choice.name, options, home);
  ModelChoice checked = choice;
  if (choice.provider == endpoint || !choice.url.empty()) checked.url = base_url(choice.url);
  return choice.provider == ollama ? connect_ollama(checked, options, stop)
                                   : connect_endpoint(checked, options, stop);
}

}  // namespace ibid
