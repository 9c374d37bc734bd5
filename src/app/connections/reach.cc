#include "app/connections/reach.h"

#include <algorithm>

#include "app/connections/saved_connections.h"
#include "app/models/preferences.h"
#include "base/error.h"
#include "base/http.h"
#include "llm/ollama.h"

namespace ibid {
namespace {

using Provider = ModelChoice::Provider;

std::string key_advice(const SavedConnection& saved, bool has_key) {
  if (has_key && !saved.key_in_keyring) return "check the key in " + saved.variable();
  return formatted("{} in the settings, or with `ibid connection key {}`",
                   has_key ? "replace the key" : "give it a key", saved.id);
}

}  // namespace

ProviderAccess open_connection(App& app, std::string_view id, const std::stop_token& stop) {
  const SavedConnection saved = saved_connection(app, id);
  const std::string key = key_of(app, saved, stop);
  return {.provider = std::string(saved.provider->id),
          .url = saved.url,
          .key = key,
          .key_advice = key_advice(saved, !key.empty()),
          .local = saved.is_local()};
}

std::unique_ptr<ChatModel> reach_model(App& app, const ModelChoice& choice,
                                       const ModelOptions& options, const std::stop_token& stop) {
  if (choice.provider == Provider::ollama && choice.url.empty() && !may_use_ollama(app)) {
    fail(Fault::usage,
         "OLLAMA_HOST does not name this machine; to send notes there, run `ibid config set {} on`",
         setting::kRemoteOllama.name);
  }
  const ModelOptions tuned = tuned_options(app, choice, options);
  if (choice.provider != Provider::connection) return connect(choice, tuned, app.home(), stop);
  ProviderAccess connection = open_connection(app, choice.connection, stop);
  connection.local = connection.local && !is_ollama_cloud_model(connection.url, choice.name);
  return connect_provider(connection, choice.name, tuned, stop);
}

bool is_known_remote(App& app, const ModelChoice& choice) {
  if (choice.provider == Provider::built_in) return false;
  if (choice.provider == Provider::agent || has_cloud_tag(choice.name)) return true;
  if (choice.provider != Provider::connection) {
    return choice.url.empty() ? !ollama_is_on_this_machine() : !is_loopback(choice.url);
  }
  for (const SavedConnection& saved : saved_connections(app)) {
    if (saved.id == choice.connection) return !saved.is_local();
  }
  return true;
}

std::vector<std::string> remote_search_models(App& app) {
  std::vector<std::string> names;
  for (const VaultRecord& vault : app.store().vaults()) {
    const Settings settings(app.store(), vault.id);
    std::string name = settings.text(setting::kSearchModel);
    if (name.starts_with('@') && ai_is_on(settings) && !std::ranges::contains(names, name) &&
        is_known_remote(app, ModelChoice::parse(name))) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

bool may_use_ollama(App& app) {
  return ollama_is_on_this_machine() || app.settings().text(setting::kRemoteOllama) == "on";
}

}  // namespace ibid
