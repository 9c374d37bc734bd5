#include "app/models/catalogue.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "app/assistant/tool_support.h"
#include "app/chat_models.h"
#include "app/connections/reach.h"
#include "app/models/model_query.h"
#include "base/text.h"
#include "llm/ollama.h"

namespace ibid {
namespace {

using Kind = ModelList::Kind;
using Provider = ModelChoice::Provider;

constexpr std::size_t kShortList = 5;  // All of it is in view, so nothing needs repeating.

std::string host_of(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  return std::string(url.substr(0, url.find('/')));
}

std::string place_of(const ModelList& list, const ListedModel& model) {
  const ModelChoice& choice = model.info.choice;
  if (list.kind == Kind::agents) return model.facts.label;
  if (choice.provider == Provider::ollama && has_cloud_tag(choice.name)) return "Ollama's cloud";
  return choice.url.empty() ? list.label : host_of(choice.url);
}

Kind kind_of(const ModelChoice& choice) {
  if (!choice.url.empty()) return Kind::named;
  if (choice.provider == Provider::built_in) return Kind::built_in;
  if (choice.provider == Provider::ollama) return Kind::ollama;
  return choice.provider == Provider::agent ? Kind::agents : Kind::connection;
}

// Where it is listed, or would be.
bool belongs(const ModelChoice& choice, const ModelList& list) {
  return list.kind == kind_of(choice) &&
         (list.kind != Kind::connection || list.id == choice.connection);
}

const ListedModel* find_in(const ModelList& list, const ModelChoice& choice) {
  const auto found = std::ranges::find_if(
      list.models, [&](const ListedModel& one) { return one.info.choice == choice; });
  return found == list.models.end() ? nullptr : &*found;
}

ListedModel unlisted(App& app, const ModelList& list, const ModelChoice& choice) {
  const bool local = list.kind == Kind::built_in ||
                     (list.kind == Kind::connection && list.local && !is_known_remote(app, choice));
  return {{.choice = choice, .local = local}};
}

// What turns an entry of a list into a row of the picker.
class Describer {
 public:
  explicit Describer(App& app) : app_(app), chosen_(favourites(app)), default_(model_in_use(app)) {}

  const Favourites& chosen() const { return chosen_; }
  const std::optional<ModelChoice>& default_model() const { return default_; }

  Pickable operator()(const ModelList& list, const ListedModel& listed) const {
    const ModelChoice& choice = listed.info.choice;
    Pickable model{.info = listed.info,
                   .facts = listed.facts,
                   .label = listed.facts.label.empty() ? choice.name : listed.facts.label,
                   .source = list.id,
                   .place = place_of(list, listed),
                   .preferences = preferences_of(app_, choice),
                   .lists_prices = listed.facts.prices.has_value(),
                   .pinned = std::ranges::contains(chosen_.pinned, choice.text()),
                   .is_default = choice == default_};
    if (model.label.empty()) model.label = choice.text();
    ModelFacts& facts = model.facts;
    const ModelPreferences& own = model.preferences;
    if (facts.context_tokens == 0) facts.context_tokens = own.context_tokens;
    if (!facts.prices && own.input_price && own.output_price) {
      facts.prices = Prices{*own.input_price, *own.output_price};
    }
    if (list.kind == Kind::agents) {
      const AgentState::Kind state = agent_state(app_, choice.name).kind;
      if (state == AgentState::Kind::not_installed) model.problem = "Not installed";
      if (state == AgentState::Kind::sign_in) model.problem = "Sign-in required";
    } else if (!facts.tools) {
      const Json support = remembered_tool_support(app_, choice)["support"];
      if (support != "unknown") facts.tools = support == "native";
    }
    return model;
  }

 private:
  App& app_;
  const Favourites chosen_;
  const std::optional<ModelChoice> default_;
};

// A provider may serve more than it lists, so what the user keeps or has used is added.
void add_unlisted(App& app, const Describer& describe, std::vector<ModelList>& lists) {
  std::vector<std::string> names = describe.chosen().pinned;
  names.append_range(describe.chosen().recent);
  if (const auto& in_use = describe.default_model()) names.push_back(in_use->text());
  for (const std::string& name : names) {
    const ModelChoice choice = ModelChoice::parse(name);
    for (ModelList& list : lists) {
      if ((list.kind == Kind::connection || list.kind == Kind::named) && belongs(choice, list) &&
          find_in(list, choice) == nullptr) {
        list.models.push_back(unlisted(app, list, choice));
      }
    }
  }
}

ModelGroup group_of(std::string label, const std::vector<std::string>& names,
                    const std::vector<Pickable>& all, bool pinned) {
  ModelGroup group{.label = std::move(label)};
  for (const std::string& name : names) {
    const auto model = std::ranges::find_if(
        all, [&](const Pickable& one) { return one.info.choice.text() == name; });
    if (model != all.end() && model->pinned == pinned) group.models.push_back(*model);
  }
  return group;
}

}  // namespace

std::vector<ModelGroup> model_catalogue(App& app, std::string_view query, bool recent) {
  const ModelQuery wanted(query);
  const bool unfiltered = trim(query).empty();
  const Describer describe(app);
  std::vector<ModelList> lists = model_lists(app);
  add_unlisted(app, describe, lists);
  std::vector<Pickable> favoured;
  std::size_t count = 0;
  std::vector<ModelGroup> groups;
  for (const bool local : {true, false}) {
    for (const ModelList& list : lists) {
      ModelGroup group{.label = list.label, .local = local};
      const bool is_own = list.kind == Kind::connection && list.local == local;
      if (is_own) group = {list.label, local, list.id, list.fetched, list.problem};
      for (const ListedModel& listed : list.models) {
        if (listed.info.local != local) continue;
        Pickable model = describe(list, listed);
        if (!wanted.matches(model)) continue;
        ++count;
        if (model.pinned ||
            std::ranges::contains(describe.chosen().recent, listed.info.choice.text())) {
          favoured.push_back(model);
        }
        if (!model.pinned) group.models.push_back(std::move(model));
      }
      // One with nothing to show is where its list is asked for.
      if (!group.models.empty() || (is_own && unfiltered)) groups.push_back(std::move(group));
    }
  }
  const auto put_first = [&](ModelGroup group) {
    if (!group.models.empty()) groups.insert(groups.begin(), std::move(group));
  };
  if (recent && unfiltered && count > kShortList) {
    put_first(group_of("Recent", describe.chosen().recent, favoured, false));
  }
  put_first(group_of("Pinned", describe.chosen().pinned, favoured, true));
  return groups;
}

Pickable describe_model(App& app, const ModelChoice& choice) {
  const auto installed = choice.provider == Provider::built_in
                             ? find_built_in_model(app.home(), choice.name)
                             : std::nullopt;
  const Describer describe(app);
  for (const ModelList& list : model_lists(app)) {
    if (!belongs(choice, list)) continue;
    const ListedModel* listed = find_in(list, installed ? installed->choice : choice);
    return describe(list, listed != nullptr ? *listed : unlisted(app, list, choice));
  }
  const bool is_ollama = choice.provider == Provider::ollama;
  const std::string id = is_ollama ? "ollama" : choice.connection;
  Pickable model = describe({Kind::named, id, id}, {{.choice = choice, .local = false}});
  model.problem =
      is_ollama ? "Its Ollama is on another machine" : "Its connection has been removed";
  return model;
}

Json to_json(const Pickable& model) {
  const ModelFacts& facts = model.facts;
  Json json = to_json(model.info, model.is_default);
  json.update({{"label", model.label},
               {"source", model.source},
               {"place", model.place},
               {"pinned", model.pinned},
               {"efforts", facts.efforts},
               {"preferences", to_json(model.preferences)}});
  if (facts.context_tokens != 0) json["context"] = facts.context_tokens;
  if (facts.tools) json["tools"] = *facts.tools;
  if (facts.images) json["images"] = *facts.images;
  if (facts.reasons) json["reasons"] = *facts.reasons;
  if (facts.prices) {
    json["prices"] = {{"input", facts.prices->input},
                      {"output", facts.prices->output},
                      {"listed", model.lists_prices}};
  }
  if (!model.problem.empty()) json["problem"] = model.problem;
  return json;
}

Json to_json(const ModelGroup& group) {
  Json json = {{"label", group.label}, {"models", Json::array()}};
  for (const Pickable& model : group.models) json["models"].push_back(to_json(model));
  if (group.local) json["local"] = *group.local;
  if (!group.connection.empty()) json["connection"] = group.connection;
  if (group.fetched != 0) json["fetched"] = group.fetched;
  if (!group.problem.empty()) json["problem"] = group.problem;
  return json;
}

}  // namespace ibid
