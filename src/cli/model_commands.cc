#include "cli/model_commands.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/chat_models.h"
#include "app/checkup.h"
#include "app/connections/saved_connections.h"
#include "app/models/catalogue.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

// Nothing if the user declines.
std::optional<std::string> offer_recommended_model(const Home& home) {
  const Recommendation advice = recommend_model();
  if (find_built_in_model(home, advice.name)) return advice.name;
  const std::string offer = formatted("{} suits this machine's memory, and is a download of {}",
                                      advice.name, size_text(advice.download_bytes));
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    fail(Fault::usage, "{}. With no terminal to ask on, name it: ibid model pull {}", offer,
         advice.name);
  }
  write(stderr, offer + ". Download it? [y/N] ");
  std::string line;
  std::getline(std::cin, line);
  const std::string answer = ascii_lower(trim(line));
  if (answer != "y" && answer != "yes") return std::nullopt;
  return advice.name;
}

std::string facts_text(const Pickable& model) {
  const ModelFacts& facts = model.facts;
  std::vector<std::string> parts = {model.info.parameters, model.info.quantization};
  if (model.info.bytes != 0 && model.info.local) parts.push_back(size_text(model.info.bytes));
  if (const int tokens = facts.context_tokens; tokens != 0) {
    // Both 128,000 and 131,072 are known as 128k.
    parts.push_back(formatted("{}k context", tokens / (tokens % 1000 == 0 ? 1000 : 1024)));
  }
  if (facts.prices) {
    parts.push_back(
        formatted("${:.4g} in, ${:.4g} out", facts.prices->input, facts.prices->output));
  }
  if (facts.tools == true) parts.emplace_back("tools");
  if (facts.images == true) parts.emplace_back("vision");
  if (facts.reasons == true) parts.emplace_back("reasoning");
  parts.push_back(model.problem);
  std::erase(parts, "");
  return join(parts, " · ");
}

std::vector<Pickable> models_in(const std::vector<ModelGroup>& groups) {
  std::vector<Pickable> all;
  for (const ModelGroup& group : groups) all.append_range(group.models);
  return all;
}

void print_groups(const std::vector<ModelGroup>& groups, const std::optional<ModelChoice>& marked) {
  std::size_t width = 0;
  for (const Pickable& model : models_in(groups)) {
    width = std::max(width, model.info.choice.text().size());
  }
  for (const ModelGroup& group : groups) {
    print(group.label, Style::dim);
    for (const Pickable& model : group.models) {
      const bool used = model.info.choice == marked;
      print(formatted("{} {:<{}}  {:<6}  {}", used ? '*' : ' ', model.info.choice.text(), width,
                      model.info.local ? "local" : "REMOTE", facts_text(model)),
            used ? Style::bold : Style::plain);
    }
    if (!group.problem.empty()) {
      tell("  " + group.problem, Style::caution);
    } else if (!group.connection.empty() && group.fetched == 0) {
      tell("  Not asked yet; `ibid model list --refresh` gets its models.");
    }
  }
}

std::vector<ModelGroup> fresh_catalogue(App& app, std::string_view query, bool everywhere) {
  const Interrupt interrupt;
  refresh_lists(app, everywhere, interrupt.token());
  return model_catalogue(app, query, false);
}

// So that a slip of the keys is no setting of a model that there is not.
Pickable known_model(App& app, std::string_view name) {
  const ModelChoice choice = ModelChoice::parse(name);
  if (choice.provider == ModelChoice::Provider::built_in) {
    connect(choice, {}, app.home());
  } else {
    refresh_lists(app, false, {});
  }
  if (choice.provider == ModelChoice::Provider::connection)
    saved_connection(app, choice.connection);
  return describe_model(app, choice);
}

Json typed_value(const std::string& field, const std::string& value) {
  if (field == "prompt" || field == "effort") return value;
  const Json number = Json::parse(value, nullptr, false);
  return number.is_number() ? number : Json(value);
}

}  // namespace

int model_list(const Call& call) {
  App app(call.home);
  const auto in_use = model_in_use(app);
  const std::vector<ModelGroup> groups = fresh_catalogue(app, call.text, call.refresh);
  const std::vector<Pickable> models = models_in(groups);
  if (call.json) {
    for (const Pickable& model : models) print_json(to_json(model));
  } else {
    print_groups(groups, in_use);
  }
  if (!call.text.empty()) {
    if (models.empty()) tell("No model matches.");
  } else if (in_use && std::ranges::none_of(models, &Pickable::is_default)) {
    tell(formatted("In use, and not listed here: {}", in_use->text()));
  } else if (models.empty()) {
    tell("No chat model is installed. " + model_offer());
  } else if (!in_use) {
    tell("None is in use; choose one with `ibid model use NAME`.");
  }
  bool failed = false;
  for (const ModelList& list : call.refresh ? model_lists(app) : std::vector<ModelList>()) {
    if (list.problem.empty()) continue;
    if (call.json || !call.text.empty()) tell(formatted("{}: {}", list.label, list.problem));
    failed = true;
  }
  return failed ? 1 : 0;
}

int model_set(const Call& call) {
  App app(call.home);
  const Pickable model = known_model(app, call.text);
  if (!call.field.empty()) {
    change_preferences(app, model.info.choice, {{call.field, typed_value(call.field, call.value)}},
                       model.facts.efforts);
  }
  const Json now = to_json(preferences_of(app, model.info.choice));
  for (const auto& [field, value] : now.items()) {
    print(formatted("{} = {}", field,
                    value.is_string() ? value.get<std::string>() : json_text(value)));
  }
  if (now.empty()) tell(formatted("{} has no settings of its own.", model.label));
  if (call.field.empty() && !model.facts.efforts.empty()) {
    tell(formatted("Its levels of effort: {}.", join(model.facts.efforts, ", ")));
  }
  if (now.contains("input_price") != now.contains("output_price")) {
    tell("A cost is shown once both input_price and output_price are set.");
  }
  return 0;
}

int model_pin(const Call& call) {
  App app(call.home);
  set_pinned(app, known_model(app, call.text).info.choice, true);
  return 0;
}

int model_unpin(const Call& call) {
  App app(call.home);
  set_pinned(app, ModelChoice::parse(call.text), false);
  return 0;
}

std::optional<ModelInfo> pick_or_list(App& app, std::string_view words,
                                      const std::optional<ModelChoice>& answering) {
  if (!ai_is_on(app.settings())) {
    fail(Fault::usage, "AI is turned off; turn it on with `ibid config set ai on`");
  }
  std::string name(words);
  const bool is_whole_name =
      !words.contains(' ') &&
      (words.starts_with("ollama:") || words.starts_with("agent:") || words.contains("://") ||
       (words.starts_with('@') && words.contains('/')) || find_built_in_model(app.home(), words));
  if (words.empty() || !is_whole_name) {
    const std::vector<ModelGroup> groups = fresh_catalogue(app, words, false);
    const std::vector<Pickable> models = models_in(groups);
    if (words.empty() || models.size() != 1) {
      print_groups(groups, answering);
      tell(models.empty() ? "No model matches." : "Choose one with /model NAME.");
      return std::nullopt;
    }
    name = models.front().info.choice.text();
  }
  const Interrupt interrupt;
  ModelInfo model = pick_model(app, name, interrupt.token());
  if (model.local) {
    tell(formatted("{} now answers, on this machine, and is the default.", model.choice.text()),
         Style::good);
  } else {
    tell(formatted("{} answers in this conversation only. It is REMOTE: the conversation, and "
                   "passages of your notes, will leave this machine.",
                   model.choice.text()),
         Style::caution);
  }
  return model;
}

void print_context(const TurnRecord& turn) {
  const Json spent = parse_json(turn.details, "a saved turn").value("context", Json());
  if (spent.is_null()) fail(Fault::usage, "no model was sent a prompt for the last question");
  int left = spent.at("size");
  print(formatted("Of {} tokens, about:", left));
  for (const auto& [part, tokens] : spent.items()) {
    if (part == "size") continue;
    print(
        formatted("{:>8}  {}", tokens.get<int>(), part == "answer" ? "room for the answer" : part));
    left -= tokens.get<int>();
  }
  print(formatted("{:>8}  unused", std::max(left, 0)));
}

int model_pull(const Call& call) {
  App app(call.home);
  const auto source = call.text.empty() ? offer_recommended_model(call.home) : call.text;
  if (!source) {
    tell("Nothing was downloaded.");
    return 1;
  }
  const Interrupt interrupt;
  const ModelInfo model = add_model(app, *source, progress_monitor(interrupt.token()));
  const std::string name = model.choice.text();
  tell(formatted("{} ({}) is installed{}.", name, size_text(model.bytes),
                 model_in_use(app) == model.choice
                     ? " and in use"
                     : formatted("; switch to it with `ibid model use {}`", name)),
       Style::good);
  return 0;
}

int model_use(const Call& call) {
  App app(call.home);
  const ModelInfo model = use_model(app, call.text);
  const std::string name = model.choice.name.empty() ? model.choice.url : model.choice.name;
  if (model.local) {
    tell(formatted("{} now answers, on this machine.", name), Style::good);
  } else {
    tell(formatted("{} now answers. It is REMOTE: your questions, and passages of your notes, "
                   "will leave this machine.",
                   name),
         Style::caution);
  }
  return 0;
}

int model_remove(const Call& call) {
  App app(call.home);
  const auto in_use = model_in_use(app);
  const ModelInfo model = drop_model(app, call.text, progress_monitor());
  tell(formatted("Removed {} ({}).", model.choice.text(), size_text(model.bytes)));
  if (in_use == model.choice) {
    tell("It was in use, so answers are quotes until `ibid model use NAME`.");
  }
  return 0;
}

}  // namespace ibid::cli
