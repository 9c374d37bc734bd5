#include "app/chat_models.h"

#include <nlohmann/json.hpp>

#include "app/agents/agents.h"
#include "app/connections/reach.h"
#include "app/models/model_lists.h"
#include "app/models/preferences.h"
#include "app/turns/turn_models.h"
#include "base/error.h"
#include "base/text.h"
#include "connectors/web_search.h"
#include "inference/search_model.h"
#include "llm/ollama.h"
#include "tools/writing/setting_tool.h"

namespace ibid {

namespace {

// The model under the name by which it is listed, and whether it is local.
ModelInfo checked_model(App& app, std::string_view name, const std::stop_token& stop) {
  ModelInfo info{.choice = ModelChoice::parse(name), .local = false};
  ModelChoice& choice = info.choice;
  if (choice.provider == ModelChoice::Provider::agent) {
    if (const AgentState agent = agent_state(app, choice.name); !agent.enabled) {
      fail(Fault::usage, "{} is not enabled. {}", agent.label, agent.advice);
    }
    return info;
  }
  const auto model = reach_model(app, choice, model_options(app.settings()), stop);
  info.local = model->is_local();
  if (choice.provider == ModelChoice::Provider::built_in) choice.name = model->name();
  if (choice.provider == ModelChoice::Provider::ollama) choice.name = without_latest(choice.name);
  // The stored list must not go on saying that it is local.
  if (choice.provider == ModelChoice::Provider::ollama && !info.local)
    refresh_lists(app, false, stop);
  if (!choice.url.empty()) {
    // An endpoint would have to be called again for its facts.
    const bool has_facts = choice.provider == ModelChoice::Provider::ollama;
    remember_named(app, {info, has_facts ? model->facts() : ModelFacts()});
  }
  return info;
}

}  // namespace

std::vector<ModelInfo> available_models(App& app) {
  std::vector<ModelInfo> models = built_in_models(app.home());
  if (may_use_ollama(app)) models.append_range(ollama_models().value_or(std::vector<ModelInfo>()));
  return models;
}

std::optional<ModelChoice> model_in_use(App& app) {
  const std::string name = app.settings().text(setting::kChatModel);
  if (name.empty()) return std::nullopt;
  ModelChoice choice = ModelChoice::parse(name);
  if (choice.provider == ModelChoice::Provider::built_in) {
    if (const auto model = find_built_in_model(app.home(), choice.name)) return model->choice;
  }
  return choice;
}

Json to_json(const ModelInfo& model, bool in_use) {
  return {{"name", model.choice.text()},    {"in_use", in_use},
          {"local", model.local},           {"bytes", model.bytes},
          {"parameters", model.parameters}, {"quantization", model.quantization}};
}

ModelInfo use_model(App& app, std::string_view name, const std::stop_token& stop) {
  ModelInfo model = checked_model(app, name, stop);
  app.settings().set(setting::kChatModel, model.choice.text());
  return model;
}

ModelInfo pick_model(App& app, std::string_view name, const std::stop_token& stop) {
  ModelInfo model = checked_model(app, name, stop);
  if (model.local) app.settings().set(setting::kChatModel, model.choice.text());
  return model;
}

ModelInfo add_model(App& app, std::string_view source, const Monitor& monitor) {
  ModelInfo model = pull_model(app.home(), source, monitor);
  if (!model_in_use(app)) app.settings().set(setting::kChatModel, model.choice.text());
  return model;
}

ModelInfo drop_model(App& app, std::string_view name, const Monitor& monitor) {
  const ModelChoice choice = ModelChoice::parse(name);
  if (choice.provider != ModelChoice::Provider::built_in) {
    fail(
        Fault::usage,
        "ibid removes only the models that it pulled; to stop using {}, run `ibid config unset {}`",
        name, setting::kChatModel.name);
  }
  const auto in_use = model_in_use(app);
  ModelInfo model = remove_model(app.home(), choice.name, monitor);
  if (in_use == model.choice) app.settings().unset(setting::kChatModel);
  return model;
}

std::string checked_setting(const Setting& setting, std::string_view value) {
  if (&setting == &setting::kSearchModel) return search_model(value).name;
  if (&setting == &setting::kChatModel) return ModelChoice::parse(value).text();
  if (&setting == &setting::kStandBy && !trim(value).empty()) {
    const std::string names = collapse_spaces(trim(value));
    return checked_stand_by(std::ranges::to<std::vector<std::string>>(split(names, ' ')));
  }
  if (&setting == &setting::kInstructions) check_instructions(value);
  if (&setting == &setting::kSearxng && !value.empty()) return checked_service_address(value);
  return checked_preference(setting, value);
}

}  // namespace ibid
