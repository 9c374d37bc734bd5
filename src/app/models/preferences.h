#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/app.h"

// What the user has set for single models, and which ones they pinned or last used. Nothing here
// calls a server.
namespace ibid {

struct ModelPreferences {
  std::string effort;  // Empty for the model's own default.
  std::string prompt;
  int context_tokens = 0;  // Takes the place of the setting context-tokens, unless it is 0.
  // Dollars a million tokens. They count only where the provider lists no price.
  std::optional<double> input_price;
  std::optional<double> output_price;
};

// Throws Fault::limit if they are too long.
void check_instructions(std::string_view text);

ModelPreferences preferences_of(App& app, const ModelChoice& choice);
// `change` has some of the fields of `Preferences` in docs/models.md, with null to clear one.
// Throws Fault::usage or Fault::limit, and then changes nothing. `efforts` are the model's levels.
void change_preferences(App& app, const ModelChoice& choice, const Json& change,
                        const std::vector<std::string>& efforts);
Json to_json(const ModelPreferences& preferences);

// With the model's own effort and context size.
ModelOptions tuned_options(App& app, const ModelChoice& choice, ModelOptions options);
// The setting `instructions`, and then the model's own prompt.
std::string instructions_for(App& app, const Settings& settings, const ModelChoice& choice);
// What the request cost: as the provider said or lists, or else at the prices that the user gave.
std::optional<double> cost_of(App& app, const ModelChoice& choice, const Usage& usage);

struct Favourites {
  std::vector<std::string> pinned;
  std::vector<std::string> recent;  // The newest first.
};

Favourites favourites(App& app);
void set_pinned(App& app, const ModelChoice& choice, bool pinned);
void note_use(App& app, const ModelChoice& choice);

}  // namespace ibid
