#include "llm/providers/model_lists.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "llm/providers/dialects.h"
#include "llm/providers/model_cards.h"

namespace ibid {
namespace {

constexpr int kMostPages = 100;
constexpr std::chrono::minutes kRemembered{10};

class KnownFacts {
 public:
  void keep(const ProviderAccess& access, const ModelFacts& facts) {
    const std::scoped_lock lock(mutex_);
    known_[key_of(access, facts.name)] = {facts, Clock::now() + kRemembered};
  }

  std::optional<ModelFacts> find(const ProviderAccess& access, const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = known_.find(key_of(access, name));
    if (found == known_.end() || found->second.second < Clock::now()) return std::nullopt;
    return found->second.first;
  }

 private:
  static std::string key_of(const ProviderAccess& access, const std::string& name) {
    return access.provider + ' ' + access.url + ' ' + name;
  }

  std::mutex mutex_;
  std::map<std::string, std::pair<ModelFacts, Clock::time_point>> known_;
};

KnownFacts& known_facts() {
  static KnownFacts known;
  return known;
}

Json fetch_path(Server server, std::string_view path, const std::stop_token& stop) {
  if (path.starts_with('^')) {
    path.remove_prefix(1);
    if (server.url.ends_with("/v1")) server.url.resize(server.url.size() - 3);
  }
  return fetch_json(server, path, "", stop);
}

// Null if the server has no such path, as an older one or a proxy may not.
Json fetch_if_there(const Server& server, std::string_view path, const std::stop_token& stop) {
  if (path.empty()) return {};
  try {
    return fetch_path(server, path, stop);
  } catch (const Error& error) {
    if (error.fault() != Fault::not_found) throw;
    return {};
  }
}

// The query for the page after this one; empty after the last. An address that a page gives is
// never followed, since the key would go with it.
std::string next_query(const Json& page, std::size_t entries_so_far) {
  if (const auto token = text_in(page, "nextPageToken"); !token.empty()) {
    return "pageToken=" + path_part(token);
  }
  if (member(page, "has_more") == true) return "after_id=" + path_part(text_in(page, "last_id"));
  if (!text_in(member(page, "links"), "next").empty())
    return formatted("offset={}", entries_so_far);
  return "";
}

std::vector<Json> all_entries(const Server& server, const Dialect& dialect,
                              const std::stop_token& stop) {
  std::string path(dialect.list_path);
  Json page = path == "/models" ? Json() : fetch_if_there(server, path, stop);
  if (page.is_null()) page = fetch_path(server, path = "/models", stop);
  std::vector<Json> entries;
  std::set<std::string> asked;
  while (true) {
    const Json& list =
        page.is_array() ? page : member(page, page.contains("data") ? "data" : "models");
    entries.append_range(list);
    const std::string query = next_query(page, entries.size());
    if (query.empty() || list.empty() || !asked.insert(query).second) return entries;
    if (asked.size() == kMostPages) {
      fail(Fault::limit, "the list of models at {} has over {} pages", server.url, kMostPages);
    }
    page = fetch_path(server, formatted("{}?{}", path, query), stop);
  }
}

ModelFacts ask_about(const ProviderAccess& access, const std::string& name,
                     const std::stop_token& stop) {
  const Dialect& dialect = dialect_of(access.provider);
  const Json card = dialect.card_path.empty()
                        ? Json()
                        : fetch_if_there(server_for(access),
                                         std::string(dialect.card_path) + path_part(name), stop);
  if (auto facts = read_card(dialect, card.contains("data") ? member(card, "data") : card)) {
    return *std::move(facts);
  }
  const std::vector<ModelFacts> models = list_models(access, stop);
  // Such a server answers with its one model, whatever name is asked for.
  if (models.size() == 1 && !dialect.settings_path.empty()) return models.front();
  const auto found = std::ranges::find(models, name, &ModelFacts::name);
  return found == models.end() ? facts_by_name(dialect, name) : *found;
}

}  // namespace

Server server_for(const ProviderAccess& access) {
  const Dialect& dialect = dialect_of(access.provider);
  Server server{.url = access.url,
                .key = access.key,
                .advice = dialect.hosted ? "check the network and the address"
                                         : "check that the server is running at that address",
                .key_advice = access.key_advice};
  if (dialect.wire == Dialect::Wire::gemini) server.key_header = "x-goog-api-key";
  if (dialect.wire == Dialect::Wire::anthropic) {
    server.key_header = "x-api-key";
    server.headers = {"anthropic-version: 2026-10-21"};
  }
  return server;
}

std::string path_part(std::string_view name) {
  std::string part;
  for (const char c : name) {
    const bool plain =
        is_alnum(c) || std::string_view("-_:/").contains(c) || (c == '.' && !part.ends_with('.'));
    part += plain ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return part;
}

std::vector<ModelFacts> list_models(const ProviderAccess& access, const std::stop_token& stop) {
  const Dialect& dialect = dialect_of(access.provider);
  const Server server = server_for(access);
  fetch_if_there(server, dialect.key_path, stop);
  std::vector<ModelFacts> models;
  std::set<std::string> names;
  for (const Json& entry : all_entries(server, dialect, stop)) {
    auto facts = read_card(dialect, entry);
    if (facts && names.insert(facts->name).second) models.push_back(*std::move(facts));
  }
  if (models.size() == 1) {
    add_settings(dialect, fetch_if_there(server, dialect.settings_path, stop), models.front());
  }
  for (const ModelFacts& facts : models) known_facts().keep(access, facts);
  return models;
}

ModelFacts facts_about(const ProviderAccess& access, const std::string& name,
                       const std::stop_token& stop) {
  const Dialect& dialect = dialect_of(access.provider);
  // A server of the user's own may have loaded another model, or the same with another context.
  if (auto known = dialect.hosted ? known_facts().find(access, name) : std::nullopt) return *known;
  // Their lists tell no more than the name does, and a bare address may have none.
  if (access.provider.empty() || dialect.wire == Dialect::Wire::responses ||
      dialect.all_reason_and_call) {
    return facts_by_name(dialect, name);
  }
  try {
    ModelFacts facts = ask_about(access, name, stop);
    facts.name = name;
    known_facts().keep(access, facts);
    return facts;
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled) throw;
    return facts_by_name(dialect, name);  // The request itself will say what is wrong.
  }
}

}  // namespace ibid
