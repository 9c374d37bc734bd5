#include "app/chat_models.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "inference/search_model.h"

namespace ibid {

std::vector<ModelInfo> available_models(const Home& home) {
  std::vector<ModelInfo> models = built_in_models(home);
  models.append_range(ollama_models().value_or(std::vector<ModelInfo>()));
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

std::unique_ptr<ChatModel> use_model(App& app, std::string_view name, const std::stop_token& stop) {
  ModelChoice choice = ModelChoice::parse(name);
  auto model = connect(choice, model_options(app.settings()), app.home(), stop);
  if (choice.provider == ModelChoice::Provider::built_in) choice.name = model->name();
  app.settings().set(setting::kChatModel, choice.text());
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
  return std::string(value);
}

}  // namespace ibid
