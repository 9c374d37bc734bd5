#include "app/connections/saved_connections.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "store/keyring.h"

namespace ibid {
namespace {

// One row of the store's settings.
constexpr std::string_view kRow = "connections";
constexpr int kFormat = 1;
constexpr std::size_t kLongestId = 40;
constexpr std::size_t kLongestAddress = 2000;

void write(App& app, std::vector<SavedConnection> connections) {
  std::ranges::sort(connections, {}, &SavedConnection::id);
  Json list = Json::array();
  for (const SavedConnection& one : connections) {
    list.push_back({{"id", one.id},
                    {"provider", one.provider->id},
                    {"address", one.url},
                    {"key_in_keyring", one.key_in_keyring},
                    {"key_variable", one.key_variable},
                    {"allow_http", one.allow_http},
                    {"remote", one.remote}});
  }
  app.store().set_setting(kRow, "", json_text({{"format", kFormat}, {"connections", list}}));
}

FileLock lock_for_change(App& app, const std::stop_token& stop) {
  return FileLock::take(app.home().data / "connections.lock", stop);
}

// With the address in its name, a key that could not be removed still reaches no other address.
std::string keyring_name(const SavedConnection& connection) {
  return formatted("{} at {}", connection.id, connection.url);
}

void check_id(std::string_view id) {
  const auto fits = [](char c) { return is_lower(c) || is_digit(c) || c == '-'; };
  if (id.empty() || id.size() > kLongestId || id.front() == '-' || !std::ranges::all_of(id, fits)) {
    fail(Fault::usage, "a connection's name has up to {} small letters, digits and hyphens",
         kLongestId);
  }
}

// The ending is what keeps a variable from ibid's child processes (see current_variables).
void check_variable(std::string_view name) {
  const auto fits = [](char c) { return is_upper(c) || is_digit(c) || c == '_'; };
  if (!name.ends_with("_API_KEY") || !std::ranges::all_of(name, fits)) {
    fail(Fault::usage, "give the variable's name, in capitals and ending in _API_KEY, not the key");
  }
}

void check_encrypted(const SavedConnection& connection) {
  if (connection.allow_http || !is_unencrypted(connection.url)) return;
  fail(Fault::usage,
       "the key would travel unencrypted to {}; use https, or allow plain http for this "
       "connection (--allow-http)",
       connection.url);
}

const ProviderRow& provider_for(const ConnectionChange& change, const SavedConnection* before) {
  if (change.provider) return provider_row(*change.provider);
  if (before != nullptr) return *before->provider;
  const bool is_row = std::ranges::contains(provider_rows(), change.id, &ProviderRow::id);
  return provider_row(is_row ? change.id : "custom");
}

SavedConnection changed(const SavedConnection* before, const ConnectionChange& change) {
  SavedConnection after{.id = change.id, .provider = &provider_for(change, before)};
  const bool same_provider = before != nullptr && before->provider == after.provider;
  const std::string url =
      change.url.value_or(same_provider ? before->url : std::string(after.provider->address));
  if (trim(url).empty() || url.size() > kLongestAddress) {
    fail(Fault::usage, "{} needs an address, which usually ends in /v1", change.id);
  }
  after.url = base_address(url);
  if (same_provider && before->url == after.url) after = *before;
  after.remote = change.remote.value_or(before != nullptr && before->remote);
  after.allow_http = change.allow_http.value_or(after.allow_http);

  const bool has_key = !change.key.value_or("").empty();
  const bool has_variable = !change.key_variable.value_or("").empty();
  if (has_key && has_variable) fail(Fault::usage, "give a key or a variable, not both");
  if (has_variable) check_variable(*change.key_variable);
  if (change.key || has_variable) after.key_in_keyring = has_key;
  if (change.key_variable || has_key) after.key_variable = change.key_variable.value_or("");
  if (after.key_in_keyring || !after.key_variable.empty()) check_encrypted(after);
  return after;
}

void save_key(App& app, const SavedConnection& connection, std::string_view key,
              const std::stop_token& stop) try {
  Keyring(app.home()).save(keyring_name(connection), key, stop);
} catch (const Error& error) {
  if (error.fault() != Fault::unavailable) throw;
  const std::string variable = connection.variable();
  fail(Fault::unavailable, "{}, and ibid keeps no key in a file; put it in {} instead",
       error.what(),
       variable.empty() ? "an environment variable, and name that (--key-variable)"
                        : "the environment variable " + variable);
}

// The record has changed by now, and must be able to without a keyring.
void discard_key(App& app, const SavedConnection& connection, Notices& notices,
                 const std::stop_token& stop) try {
  if (connection.key_in_keyring) Keyring(app.home()).remove(keyring_name(connection), stop);
} catch (const Error& error) {
  notices.push_back(
      formatted("The old key is no longer used, but could not be deleted: {}. Delete \"ibid: {}\" "
                "there yourself.",
                error.what(), keyring_name(connection)));
}

void unchoose_models(App& app, std::string_view id, Notices& notices) {
  std::vector<std::string> scopes = {""};
  for (const VaultRecord& vault : app.store().vaults()) scopes.push_back(vault.id);
  for (const Setting* setting : {&setting::kChatModel, &setting::kSearchModel}) {
    for (const std::string& scope : scopes) {
      Settings settings(app.store(), scope);
      const std::string model = settings.text(*setting);
      if (!model.starts_with(formatted("@{}/", id))) continue;
      settings.unset(*setting);
      notices.push_back(formatted("The setting {} is no longer {}.", setting->name, model));
    }
  }
}

}  // namespace

bool SavedConnection::is_local() const { return !provider->hosted && !remote && is_loopback(url); }

std::string SavedConnection::label() const {
  return id == provider->id ? std::string(provider->label) : id;
}

std::string SavedConnection::variable() const {
  if (!key_variable.empty() || url != provider->address) return key_variable;
  return std::string(provider->key_variable);
}

std::vector<SavedConnection> saved_connections(App& app) {
  const auto text = app.store().setting(kRow, "");
  if (!text) return {};
  const Json json = parse_json(*text, "the list of connections");
  if (json.at("format") != kFormat) {
    fail(Fault::damaged, "the connections were saved by a newer release of ibid; upgrade it");
  }
  std::vector<SavedConnection> connections;
  for (const Json& one : json.at("connections")) {
    connections.push_back({.id = one.at("id"),
                           .provider = &provider_row(one.at("provider").get<std::string>()),
                           .url = one.at("address"),
                           .key_in_keyring = one.at("key_in_keyring"),
                           .key_variable = one.at("key_variable"),
                           .allow_http = one.at("allow_http"),
                           .remote = one.at("remote")});
  }
  return connections;
}

SavedConnection saved_connection(App& app, std::string_view id) {
  check_id(id);
  for (SavedConnection& connection : saved_connections(app)) {
    if (connection.id == id) return std::move(connection);
  }
  fail(Fault::not_found,
       "there is no connection {0}; add it in the settings, or with `ibid connection add {0}`", id);
}

Notices save_connection(App& app, const ConnectionChange& change, const std::stop_token& stop) {
  check_id(change.id);
  const FileLock lock = lock_for_change(app, stop);
  std::vector<SavedConnection> all = saved_connections(app);
  std::optional<SavedConnection> before;
  if (const auto found = std::ranges::find(all, change.id, &SavedConnection::id);
      found != all.end()) {
    before = *found;
    all.erase(found);
  }
  const SavedConnection after = changed(before ? &*before : nullptr, change);
  if (change.key && !change.key->empty()) save_key(app, after, *change.key, stop);
  Notices notices;
  if (before && before->is_local() && !after.is_local()) unchoose_models(app, after.id, notices);
  all.push_back(after);
  write(app, std::move(all));
  if (!before) return notices;

  const bool moved = before->url != after.url || before->provider != after.provider;
  if (moved && (before->key_in_keyring || !before->key_variable.empty()) && !after.key_in_keyring &&
      after.key_variable.empty()) {
    notices.emplace_back("Its key was cleared, since it was given for another address.");
  }
  if (!after.key_in_keyring || before->url != after.url) discard_key(app, *before, notices, stop);
  return notices;
}

Notices remove_connection(App& app, std::string_view id, const std::stop_token& stop) {
  const FileLock lock = lock_for_change(app, stop);
  const SavedConnection connection = saved_connection(app, id);
  Notices notices;
  unchoose_models(app, id, notices);
  std::vector<SavedConnection> all = saved_connections(app);
  std::erase_if(all, [&](const SavedConnection& one) { return one.id == id; });
  write(app, std::move(all));
  discard_key(app, connection, notices, stop);
  return notices;
}

std::string key_of(App& app, const SavedConnection& connection, const std::stop_token& stop) {
  const std::string variable = connection.variable();
  if (connection.key_in_keyring) {
    if (auto key = Keyring(app.home()).find(keyring_name(connection), stop)) return *key;
    fail(Fault::unavailable,
         "the keyring did not give the key of {0}: it is locked, or the key was deleted; unlock "
         "it, or give the key again (`ibid connection key {0}`)",
         connection.id);
  }
  if (const auto value = variable.empty() ? std::nullopt : environment(variable.c_str())) {
    try {
      return checked_key(*value);
    } catch (const Error&) {
      fail(Fault::unavailable, "{} does not hold a key: a key is one word of ASCII", variable);
    }
  }
  if (!connection.key_variable.empty()) {
    fail(Fault::unavailable, "the key of {} is read from {}, which is not set", connection.id,
         variable);
  }
  if (connection.provider->hosted && !variable.empty()) {
    fail(Fault::unavailable, "{0} has no key; give one (`ibid connection key {0}`), or set {1}",
         connection.id, variable);
  }
  return "";
}

}  // namespace ibid
