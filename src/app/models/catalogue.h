#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/models/model_lists.h"
#include "app/models/preferences.h"

// Every model that can be picked, from the stored lists. Nothing here calls a server.
namespace ibid {

struct Pickable {
  ModelInfo info;
  ModelFacts facts;    // With the user's prices and context size where its provider gives none.
  std::string label;   // Never empty.
  std::string source;  // The id of its list.
  std::string place;   // Who gets its messages.
  ModelPreferences preferences;
  bool lists_prices = false;
  bool pinned = false;
  bool is_default = false;
  std::string problem;
};

struct ModelGroup {
  std::string label;
  std::optional<bool> local;  // Nothing for the pinned and the recent ones.
  std::string connection;     // If it is one's list.
  std::int64_t fetched = 0;
  std::string problem;
  std::vector<Pickable> models;
};

// Those that match the query (see ModelQuery): the pinned ones, then this machine's, then the
// others. With `recent`, a long unfiltered list repeats the last few used near its top.
std::vector<ModelGroup> model_catalogue(App& app, std::string_view query, bool recent);
// Also one that no list has, which is local only if it is built in.
Pickable describe_model(App& app, const ModelChoice& choice);

// `Model` and `Group` in docs/models.md.
Json to_json(const Pickable& model);
Json to_json(const ModelGroup& group);

}  // namespace ibid
