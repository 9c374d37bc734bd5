#include "app/models/preferences.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "llm/model_library.h"

namespace ibid {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kFavourites = "favourite-models";
constexpr std::size_t kMaxRecent = 5;
constexpr std::size_t kMaxPinned = 100;
constexpr double kMaxPrice = 100'000;
constexpr double kTokensPriced = 1e6;

std::mutex changing;  // Each change reads a record and writes it back.

// A built-in model answers to several spellings of its name.
std::string name_of(App& app, const ModelChoice& choice) {
  if (choice.provider != ModelChoice::Provider::built_in) return choice.text();
  const auto model = find_built_in_model(app.home(), choice.name);
  return (model ? model->choice : choice).text();
}

std::string key_of(App& app, const ModelChoice& choice) {
  return "model-preferences " + name_of(app, choice);
}

Json load(App& app, std::string_view key) {
  const auto text = app.store().setting(key, "");
  Json record = text ? parse_json(*text, "a stored setting") : Json{{"version", kFormat}};
  if (record.value("version", 0) > kFormat) {
    fail(Fault::unavailable, "a newer ibid wrote the settings of your models; upgrade this one");
  }
  return record;
}

void check_effort(const Json& value, const ModelChoice& choice,
                  const std::vector<std::string>& efforts) {
  if (efforts.empty()) fail(Fault::usage, "{} has no levels of reasoning", choice.text());
  if (!value.is_string() || !std::ranges::contains(efforts, value.get<std::string>())) {
    fail(Fault::usage, "the effort of {} is one of {}", choice.text(), join(efforts, ", "));
  }
}

void check_field(const std::string& field, const Json& value) {
  const auto is_between = [&](double least, double most) {
    return value.is_number() && value.get<double>() >= least && value.get<double>() <= most;
  };
  if (field == "prompt") {
    if (!value.is_string()) fail(Fault::usage, "a prompt is text");
    check_instructions(value.get_ref<const std::string&>());
  } else if (field == "context") {
    const Setting& limits = setting::kContextTokens;
    if (!value.is_number_integer() || !is_between(limits.least, limits.most)) {
      fail(Fault::usage, "a context is a whole number of tokens from {} to {}", limits.least,
           limits.most);
    }
  } else if (!is_between(0, kMaxPrice)) {
    fail(Fault::usage, "a price is a number of dollars a million tokens, from 0 to {}", kMaxPrice);
  }
}

void change_favourites(App& app, const std::function<void(Favourites&)>& change) {
  const std::scoped_lock lock(changing);
  const Favourites before = favourites(app);
  Favourites now = before;
  change(now);
  if (now.pinned == before.pinned && now.recent == before.recent) return;
  app.store().set_setting(
      kFavourites, "",
      json_text({{"version", kFormat}, {"pinned", now.pinned}, {"recent", now.recent}}));
}

}  // namespace

void check_instructions(std::string_view text) {
  constexpr std::size_t kMaxBytes = 8000;
  if (text.size() > kMaxBytes)
    fail(Fault::limit, "instructions hold at most {}", size_text(kMaxBytes));
}

ModelPreferences preferences_of(App& app, const ModelChoice& choice) {
  const Json record = load(app, key_of(app, choice));
  const auto price = [&](const char* name) {
    return record.contains(name) ? std::optional(record[name].get<double>()) : std::nullopt;
  };
  return {.effort = record.value("effort", ""),
          .prompt = record.value("prompt", ""),
          .context_tokens = record.value("context", 0),
          .input_price = price("input_price"),
          .output_price = price("output_price")};
}

void change_preferences(App& app, const ModelChoice& choice, const Json& change,
                        const std::vector<std::string>& efforts) {
  constexpr std::array kFields = {"effort", "prompt", "context", "input_price", "output_price"};
  const std::scoped_lock lock(changing);
  const std::string key = key_of(app, choice);
  Json record = load(app, key);
  for (const auto& [field, value] : change.items()) {
    if (!std::ranges::contains(kFields, field)) {
      fail(Fault::usage,
           "a model has the settings effort, prompt, context, input_price and output_price");
    }
    if (value.is_null() || value == Json("")) {
      record.erase(field);
      continue;
    }
    if (field == "effort") {
      check_effort(value, choice, efforts);
    } else {
      check_field(field, value);
    }
    record[field] = value;
  }
  app.store().set_setting(key, "", json_text(record));
}

Json to_json(const ModelPreferences& preferences) {
  Json json = Json::object();
  if (!preferences.effort.empty()) json["effort"] = preferences.effort;
  if (!preferences.prompt.empty()) json["prompt"] = preferences.prompt;
  if (preferences.context_tokens != 0) json["context"] = preferences.context_tokens;
  if (preferences.input_price) json["input_price"] = *preferences.input_price;
  if (preferences.output_price) json["output_price"] = *preferences.output_price;
  return json;
}

ModelOptions tuned_options(App& app, const ModelChoice& choice, ModelOptions options) {
  const ModelPreferences own = preferences_of(app, choice);
  if (own.context_tokens != 0) options.context_tokens = own.context_tokens;
  if (!own.effort.empty()) options.effort = own.effort;
  return options;
}

std::string instructions_for(App& app, const Settings& settings, const ModelChoice& choice) {
  const std::string both = formatted("{}\n{}", trim(settings.text(setting::kInstructions)),
                                     trim(preferences_of(app, choice).prompt));
  return std::string(trim(both));
}

std::optional<double> cost_of(App& app, const ModelChoice& choice, const Usage& usage) {
  if (usage.dollars) return usage.dollars;
  const ModelPreferences own = preferences_of(app, choice);
  if (!own.input_price || !own.output_price) return std::nullopt;
  return ((usage.input_tokens * *own.input_price) + (usage.output_tokens * *own.output_price)) /
         kTokensPriced;
}

Favourites favourites(App& app) {
  const Json record = load(app, kFavourites);
  const std::vector<std::string> none;
  return {record.value("pinned", none), record.value("recent", none)};
}

void set_pinned(App& app, const ModelChoice& choice, bool pinned) {
  const std::string name = name_of(app, choice);
  change_favourites(app, [&](Favourites& all) {
    std::erase(all.pinned, name);
    if (!pinned) return;
    if (all.pinned.size() == kMaxPinned) fail(Fault::limit, "pin at most {} models", kMaxPinned);
    all.pinned.push_back(name);
  });
}

void note_use(App& app, const ModelChoice& choice) {
  const std::string name = name_of(app, choice);
  change_favourites(app, [&](Favourites& all) {
    std::erase(all.recent, name);
    all.recent.insert(all.recent.begin(), name);
    all.recent.resize(std::min(all.recent.size(), kMaxRecent));
  });
}

}  // namespace ibid
