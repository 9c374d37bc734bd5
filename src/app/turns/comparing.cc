#include "app/turns/comparing.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/connections/reach.h"
#include "app/privacy/outflow.h"
#include "base/error.h"

namespace ibid {

std::vector<ModelChoice> comparable_models(std::span<const std::string> names) {
  if (names.size() > kMostCompared) fail(Fault::limit, "compare at most {} models", kMostCompared);
  std::vector<ModelChoice> models;
  for (const std::string& name : names) {
    ModelChoice model = ModelChoice::parse(name);
    if (model.provider == ModelChoice::Provider::agent) {
      fail(Fault::usage, "{} finds its own evidence, so it cannot be compared", name);
    }
    if (!std::ranges::contains(models, model)) models.push_back(std::move(model));
  }
  if (models.size() < 2) fail(Fault::usage, "name at least two different models to compare");
  return models;
}

ModelChoice strictest_of(App& app, std::span<const ModelChoice> models) {
  for (const ModelChoice& model : models) {
    if (is_known_remote(app, model)) return model;
  }
  // Only its server knows whether a model on a loopback address is backed by a cloud.
  const ModelChoice* local = nullptr;
  for (const ModelChoice& model : models) {
    try {
      if (!background_model(app, model, {.timeout = std::chrono::seconds(2)}, {})) return model;
      if (local == nullptr) local = &model;
    } catch (const Error&) {
      continue;  // Its own column will say so.
    }
  }
  return local != nullptr ? *local : models.front();
}

std::string starting_details(std::span<const ModelChoice> compared) {
  Json details = Json::object();
  for (const ModelChoice& model : compared) details["compared"].push_back(model.text());
  return json_text(details);
}

std::vector<ModelChoice> compared_in(const TurnRecord& turn) {
  std::vector<ModelChoice> models;
  for (const Json& name : parse_json(turn.details, "a saved turn").value("compared", Json())) {
    models.push_back(ModelChoice::parse(name.get<std::string>()));
  }
  return models;
}

std::string plan_comparison(App& app, Ask& ask) {
  std::vector<ModelChoice> models;
  if (ask.compare) {
    if (!ask.compare->empty()) models = comparable_models(*ask.compare);
  } else if (!ask.replace.empty() && !ask.model) {
    models = compared_in(app.conversations().turn(ask.replace));
  }
  if (!models.empty()) ask.model = strictest_of(app, models).text();
  return starting_details(models);
}

TurnRecord continue_with(App& app, std::string_view turn, std::size_t answer) {
  Conversations& store = app.conversations();
  TurnRecord record = store.turn(turn);
  if (record.state == TurnRecord::State::running) {
    fail(Fault::conflict, "wait for the other answers, or stop them");
  }
  Json details = parse_json(record.details, "a saved turn");
  const Json answers = details.value("answers", Json::array());
  if (answer >= answers.size()) fail(Fault::not_found, "that turn has no such answer");
  const Json& chosen = answers[answer];
  if (chosen.at("state") != "done") fail(Fault::usage, "that answer is not whole; choose another");
  record.state = TurnRecord::State::done;
  record.choice = chosen.at("choice");
  record.model = chosen.at("model").at("name");
  record.model_is_local = chosen.at("model").at("local");
  record.text = chosen.at("text");
  record.status = chosen.at("status");
  record.cautions = chosen.at("cautions").get<std::vector<std::string>>();
  const auto cited = chosen.value("cited", std::vector<int>());
  for (SourceRecord& source : record.sources) {
    source.cited = std::ranges::contains(cited, source.number);
  }
  details["claims"] = chosen.value("claims", Json::array());
  details["chosen"] = answer;
  details["picked"] = true;
  record.details = json_text(details);
  store.revise_turn(record);
  store.change(record.conversation, {.choice = record.choice});
  return record;
}

}  // namespace ibid
