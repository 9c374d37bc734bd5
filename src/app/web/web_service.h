#pragma once

#include "app/app.h"
#include "base/json.h"
#include "tools/web/web_tool.h"

// The search service that the user has chosen, and its key.
namespace ibid {

bool web_search_is_on(App& app);

// Masks each query, and logs it before it is sent. The app must outlive it.
WebAccess web_access(App& app, std::string conversation = {}, std::string turn = {});

// `WebSearch` in docs/web-search.md. Holds no key.
Json web_search_json(App& app);
// Into the keyring. An empty one removes it.
void save_brave_key(App& app, std::string_view key, const std::stop_token& stop);
// Searches for a fixed word, and gives the number of results. Throws the cause of a failure.
std::size_t check_web_search(App& app, const std::stop_token& stop);

}  // namespace ibid
