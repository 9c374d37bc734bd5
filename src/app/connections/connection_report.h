#pragma once

#include "app/connections/saved_connections.h"
#include "base/json.h"

// What is shown of connections, which is never a key.
namespace ibid {

// These ask neither the keyring nor a server.
Json to_json(const SavedConnection& connection);
Json providers_json();
// "key in the keyring", "key from MISTRAL_API_KEY", "no key".
std::string key_text(const SavedConnection& connection);
// It needs a key, and none is where it would be looked for.
bool lacks_key(const SavedConnection& connection);

struct ConnectionCheck {
  bool ok = false;
  std::string text;                 // What was found, or the cause and what to do.
  std::vector<std::string> models;  // As ModelChoice::parse reads them.
};

// Asks for its models with its key, and sends nothing else; the picker then has them. Throws only
// Fault::cancelled.
ConnectionCheck check_connection(App& app, const SavedConnection& connection,
                                 const std::stop_token& stop);
Json to_json(const ConnectionCheck& check);

}  // namespace ibid
