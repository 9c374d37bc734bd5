#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/app.h"
#include "llm/provider_table.h"

// The providers that the user has set up. Keys are in the keyring or the environment, never here.
namespace ibid {

struct SavedConnection {
  std::string id;  // As in @ID/MODEL.
  const ProviderRow* provider = nullptr;
  std::string url;
  // What follows was said of `url`, and goes when that changes.
  bool key_in_keyring = false;
  std::string key_variable;  // One that the user named.
  bool allow_http = false;   // The key may travel unencrypted.
  // The user says that it passes requests on, as a tunnel or a proxy does.
  bool remote = false;

  bool is_local() const;
  // The provider's own name for its first connection, else the id.
  std::string label() const;
  // The one that the user named, else the provider's own if this is its own address, else empty.
  std::string variable() const;
};

// By id. Asks neither the keyring nor a server.
std::vector<SavedConnection> saved_connections(App& app);
// Throws Fault::not_found.
SavedConnection saved_connection(App& app, std::string_view id);

// What is not given stays as it is.
struct ConnectionChange {
  std::string id;
  std::optional<std::string> provider;  // For a new one, by default the one called `id`, or custom.
  std::optional<std::string> url;
  std::optional<std::string> key;           // For the keyring; empty removes it.
  std::optional<std::string> key_variable;  // Empty removes it.
  std::optional<bool> allow_http;
  std::optional<bool> remote;
};

// What else happened, in sentences for the user.
using Notices = std::vector<std::string>;

// Adds or changes one; a refused change changes nothing. If it is no longer local, the settings
// that chose one of its models are unset, so that no note leaves the machine unasked.
Notices save_connection(App& app, const ConnectionChange& change, const std::stop_token& stop = {});
// With its key, and the settings that chose one of its models.
Notices remove_connection(App& app, std::string_view id, const std::stop_token& stop = {});

// Empty if it has none. Throws as open_connection does.
std::string key_of(App& app, const SavedConnection& connection, const std::stop_token& stop);

}  // namespace ibid
