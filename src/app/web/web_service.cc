#include "app/web/web_service.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/credentials.h"
#include "base/error.h"
#include "base/http.h"
#include "base/text.h"
#include "store/keyring.h"
#include "store/sent_log.h"

namespace ibid {
namespace {

constexpr const char* kKeyVariable = "BRAVE_API_KEY";
constexpr std::string_view kKeyName = "web-search/brave";
// In the store, so that the keyring is asked only when it has a key.
constexpr std::string_view kKeyIsSaved = "brave-key-in-keyring";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The key may go only to Brave, or to a proxy on this machine.
std::string brave_address() {
  const std::string proxy = variable("IBID_BRAVE_ADDRESS");
  if (proxy.empty()) return "https://api.search.brave.com";
  if (!is_loopback(proxy)) fail(Fault::usage, "IBID_BRAVE_ADDRESS must be on this machine");
  return checked_service_address(proxy);
}

bool key_is_saved(App& app) { return app.store().setting(kKeyIsSaved, "").has_value(); }

// Without its key.
WebService chosen_service(App& app) {
  const Settings settings = app.settings();
  const std::string name = settings.text(setting::kWebSearch);
  if (name == "off") fail(Fault::unavailable, "web search is off");
  if (name == "brave") return {WebService::Kind::brave, brave_address()};
  const std::string address = settings.text(setting::kSearxng);
  if (address.empty()) fail(Fault::unavailable, "the setting searxng-address is empty");
  return {WebService::Kind::searxng, checked_service_address(address)};
}

std::string brave_key(App& app, const std::stop_token& stop) {
  if (key_is_saved(app)) {
    if (auto key = Keyring(app.home()).find(kKeyName, stop)) return *std::move(key);
  }
  const std::string key = variable(kKeyVariable);
  if (key.empty()) {
    fail(Fault::unavailable,
         "Brave Search needs a key: save one in the settings or with `ibid connection key brave`, "
         "or set {}",
         kKeyVariable);
  }
  return checked_key(key);
}

}  // namespace

bool web_search_is_on(App& app) { return app.settings().text(setting::kWebSearch) != "off"; }

WebAccess web_access(App& app, std::string conversation, std::string turn) {
  WebAccess access{.masked = mask_credentials};
  std::string shown_address;
  try {
    const WebService service = chosen_service(app);
    access.service = service.name();
    shown_address = service.address;
  } catch (const Error& error) {
    // Before there is a card.
    access.masked = [error](std::string_view) -> std::string { throw Error(error); };
  }
  access.send = [&app, shown_address, conversation = std::move(conversation),
                 turn = std::move(turn)](const std::string& query, const std::stop_token& stop) {
    WebService service = chosen_service(app);
    if (service.address != shown_address) {
      fail(Fault::conflict, "the search service has been changed meanwhile");
    }
    if (service.kind == WebService::Kind::brave) service.key = brave_key(app, stop);
    log_sent(app.home(), {Sent::Kind::web_search, service.address, search_url(service, query),
                          conversation, turn});
    return search_web(service, query, stop);
  };
  return access;
}

Json web_search_json(App& app) {
  const Settings settings = app.settings();
  Json json = {{"service", settings.text(setting::kWebSearch)},
               {"address", settings.text(setting::kSearxng)},
               {"key", key_is_saved(app)                ? "keyring"
                       : variable(kKeyVariable).empty() ? "none"
                                                        : "environment"}};
  if (json["service"] != "brave") return json;
  if (std::string problem = Keyring(app.home()).problem(); !problem.empty()) {
    json["keyring_problem"] = std::move(problem);
  }
  return json;
}

void save_brave_key(App& app, std::string_view key, const std::stop_token& stop) {
  if (!trim(key).empty()) {
    Keyring(app.home()).save(kKeyName, key, stop);
    app.store().set_setting(kKeyIsSaved, "", "yes");
  } else if (key_is_saved(app)) {
    Keyring(app.home()).remove(kKeyName, stop);
    app.store().unset_setting(kKeyIsSaved, "");
  }
}

std::size_t check_web_search(App& app, const std::stop_token& stop) {
  return web_access(app).send("weather", stop).size();
}

}  // namespace ibid
