#include "app/connections/connection_report.h"

#include <nlohmann/json.hpp>

#include "app/connections/reach.h"
#include "app/models/model_lists.h"
#include "base/error.h"
#include "base/text.h"
#include "llm/providers/providers.h"

namespace ibid {
namespace {

bool is_set(std::string_view variable) {
  return !variable.empty() && environment(std::string(variable).c_str());
}

std::string_view key_source(const SavedConnection& connection) {
  if (connection.key_in_keyring) return "keyring";
  if (is_set(connection.variable())) return "environment";
  return lacks_key(connection) ? "missing" : "none";
}

}  // namespace

bool lacks_key(const SavedConnection& connection) {
  const std::string variable = connection.variable();
  if (connection.key_in_keyring || variable.empty() || is_set(variable)) return false;
  return connection.provider->hosted || !connection.key_variable.empty();
}

std::string key_text(const SavedConnection& connection) {
  if (connection.key_in_keyring) return "key in the keyring";
  if (is_set(connection.variable())) return "key from " + connection.variable();
  return lacks_key(connection) ? formatted("no key: {} is not set", connection.variable())
                               : "no key";
}

Json to_json(const SavedConnection& connection) {
  return {{"id", connection.id},
          {"label", connection.label()},
          {"provider", connection.provider->id},
          {"address", connection.url},
          {"local", connection.is_local()},
          {"key_source", key_source(connection)},
          {"key_text", key_text(connection)},
          {"key_variable", connection.key_variable},
          {"allow_http", connection.allow_http},
          {"remote", connection.remote}};
}

Json providers_json() {
  Json list = Json::array();
  for (const ProviderRow& row : provider_rows()) {
    list.push_back({{"id", row.id},
                    {"label", row.label},
                    {"address", row.address},
                    {"hosted", row.hosted},
                    {"key_variable", row.key_variable},
                    {"key_variable_set", is_set(row.key_variable)}});
  }
  return list;
}

ConnectionCheck check_connection(App& app, const SavedConnection& connection,
                                 const std::stop_token& stop) try {
  ConnectionCheck check{.ok = true};
  const auto models = list_models(open_connection(app, connection.id, stop), stop);
  remember_models(app, connection.id, models);
  for (const ModelFacts& model : models) {
    check.models.push_back(formatted("@{}/{}", connection.id, model.name));
  }
  check.text = formatted("{} answers, and lists {}", connection.url,
                         count_of(check.models.size(), "chat model"));
  return check;
} catch (const Error& error) {
  if (error.fault() == Fault::cancelled) throw;
  return {.text = error.what()};
}

Json to_json(const ConnectionCheck& check) {
  return {{"ok", check.ok}, {"text", check.text}, {"models", check.models}};
}

}  // namespace ibid
