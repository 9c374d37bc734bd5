#include "app/models/model_lists.h"

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "app/connections/reach.h"
#include "app/connections/saved_connections.h"
#include "base/error.h"
#include "llm/ollama.h"
#include "llm/providers/providers.h"

namespace ibid {
namespace {

using Kind = ModelList::Kind;

constexpr int kFormat = 1;
constexpr std::size_t kMaxNamed = 20;

template <typename Value>
void put(Json& json, const char* name, const std::optional<Value>& value) {
  if (value) json[name] = *value;
}

std::optional<bool> flag_in(const Json& json, const char* name) {
  return json.contains(name) ? std::optional(json[name].get<bool>()) : std::nullopt;
}

Json stored_form(const ListedModel& model) {
  const auto& [info, facts] = model;
  Json json = {{"name", info.choice.text()},
               {"local", info.local},
               {"bytes", info.bytes},
               {"parameters", info.parameters},
               {"quantization", info.quantization},
               {"label", facts.label},
               {"context", facts.context_tokens},
               {"efforts", facts.efforts}};
  put(json, "tools", facts.tools);
  put(json, "images", facts.images);
  put(json, "reasons", facts.reasons);
  if (facts.prices) json["prices"] = {facts.prices->input, facts.prices->output};
  return json;
}

ListedModel model_from(const Json& json) {
  ListedModel model{{.choice = ModelChoice::parse(json.at("name").get<std::string>()),
                     .bytes = json.at("bytes"),
                     .parameters = json.at("parameters"),
                     .quantization = json.at("quantization"),
                     .local = json.at("local")},
                    {.label = json.at("label"),
                     .context_tokens = json.at("context"),
                     .tools = flag_in(json, "tools"),
                     .images = flag_in(json, "images"),
                     .reasons = flag_in(json, "reasons"),
                     .efforts = json.at("efforts").get<std::vector<std::string>>()}};
  if (json.contains("prices")) model.facts.prices = Prices{json["prices"][0], json["prices"][1]};
  return model;
}

std::string key_of(const ModelList& list) {
  return formatted("model-list {}{}", list.kind == Kind::connection ? "@" : "", list.id);
}

// What another release wrote, or another address said, counts as never fetched.
ModelList loaded(App& app, ModelList list) {
  const Json json =
      parse_json(app.store().setting(key_of(list), "").value_or("{}"), "a model list");
  if (json.value("version", 0) != kFormat || json.at("url") != list.url) return list;
  list.fetched = json.at("fetched");
  list.problem = json.at("problem");
  for (const Json& model : json.at("models")) list.models.push_back(model_from(model));
  return list;
}

void save(App& app, const ModelList& list) {
  Json json = {{"version", kFormat},
               {"url", list.url},
               {"fetched", list.fetched},
               {"problem", list.problem},
               {"models", Json::array()}};
  for (const ListedModel& model : list.models) json["models"].push_back(stored_form(model));
  const std::string text = json_text(json);
  if (app.store().setting(key_of(list), "") != text)
    app.store().set_setting(key_of(list), "", text);
}

ModelList ollama_list(App& app) {
  return loaded(app, {Kind::ollama, "ollama", "Ollama", ollama_url()});
}

ModelList named_list(App& app) { return loaded(app, {Kind::named, "other", "Other servers"}); }

ModelList list_of(App& app, const SavedConnection& connection) {
  ModelList list = loaded(app, {Kind::connection, connection.id, connection.label(), connection.url,
                                connection.is_local()});
  // The user may since have said that it passes requests on.
  for (ListedModel& model : list.models) {
    model.info.local = list.local && !has_cloud_tag(model.info.choice.name);
  }
  return list;
}

ModelFacts facts_of(App& app, const ModelChoice& choice, const std::stop_token& stop) {
  try {
    return connect(choice, {}, app.home(), stop)->facts();
  } catch (const Error&) {
    check_stop(stop);
    return {};  // Choosing it will say what is wrong.
  }
}

// A model is described once, and a remote one only `afresh`: an Ollama would ask its cloud.
void update(App& app, ModelList& list, const std::vector<ModelInfo>& present, bool afresh,
            const std::stop_token& stop) {
  const std::vector<ListedModel> before = std::exchange(list.models, {});
  for (const ModelInfo& info : present) {
    const auto known = std::ranges::find_if(before, [&](const ListedModel& one) {
      return one.info.choice == info.choice && one.info.bytes == info.bytes;
    });
    ListedModel& model = list.models.emplace_back(info);
    if (known != before.end() && known->facts.context_tokens != 0 && !afresh) {
      model.facts = known->facts;
    } else if (info.local || afresh) {
      model.facts = facts_of(app, info.choice, stop);
    }
  }
  save(app, list);
}

ModelList built_in_list(App& app, bool afresh) {
  ModelList list = loaded(app, {Kind::built_in, "built-in", "Built in"});
  update(app, list, built_in_models(app.home()), afresh, {});
  return list;
}

ModelList agent_list(App& app) {
  ModelList list{.kind = Kind::agents, .id = "agents", .label = "External agents", .local = false};
  for (const AgentState& agent : agent_states(app)) {
    if (!agent.enabled) continue;
    list.models.push_back({{.choice = {ModelChoice::Provider::agent, agent.name}, .local = false},
                           {.label = agent.label}});
  }
  return list;
}

}  // namespace

std::vector<ModelList> model_lists(App& app) {
  std::vector<ModelList> lists = {built_in_list(app, false)};
  if (may_use_ollama(app)) lists.push_back(ollama_list(app));
  for (const SavedConnection& one : saved_connections(app)) lists.push_back(list_of(app, one));
  lists.push_back(named_list(app));
  lists.push_back(agent_list(app));
  return lists;
}

void refresh_lists(App& app, bool everywhere, const std::stop_token& stop) {
  std::vector<std::future<void>> asked;
  for (const SavedConnection& connection : saved_connections(app)) {
    if (!everywhere && !connection.is_local()) continue;
    asked.push_back(
        std::async(std::launch::async, [&, id = connection.id] { refresh_list(app, id, stop); }));
  }
  if (may_use_ollama(app)) {
    ModelList list = ollama_list(app);
    update(app, list, ollama_models().value_or(std::vector<ModelInfo>()), everywhere, stop);
  }
  if (everywhere) built_in_list(app, true);
  for (std::future<void>& one : asked) one.get();
}

void refresh_list(App& app, std::string_view connection, const std::stop_token& stop) {
  ModelList list = list_of(app, saved_connection(app, connection));
  try {
    remember_models(app, connection, list_models(open_connection(app, connection, stop), stop));
  } catch (const Error& error) {
    check_stop(stop);
    list.problem = error.what();
    save(app, list);
  }
}

void remember_models(App& app, std::string_view connection, const std::vector<ModelFacts>& models) {
  ModelList list = list_of(app, saved_connection(app, connection));
  list.fetched = epoch_millis();
  list.problem.clear();
  list.models.clear();
  for (const ModelFacts& facts : models) {
    if (facts.name.empty()) continue;
    list.models.push_back(
        {{.choice = {ModelChoice::Provider::connection, facts.name, "", list.id}}, facts});
  }
  save(app, list);
}

void remember_named(App& app, const ListedModel& model) {
  ModelList list = named_list(app);
  std::erase_if(list.models,
                [&](const ListedModel& one) { return one.info.choice == model.info.choice; });
  list.models.insert(list.models.begin(), model);
  list.models.resize(std::min(list.models.size(), kMaxNamed));
  save(app, list);
}

}  // namespace ibid
