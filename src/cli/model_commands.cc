#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/chat_models.h"
#include "app/checkup.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "llm/model_library.h"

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

}  // namespace

int model_list(const Call& call) {
  App app(call.home);
  const auto in_use = model_in_use(app);
  const std::vector<ModelInfo> models = available_models(call.home);
  std::size_t width = 0;
  for (const ModelInfo& model : models) width = std::max(width, model.choice.text().size());
  for (const ModelInfo& model : models) {
    const bool used = model.choice == in_use;
    if (call.json) {
      print_json(to_json(model, used));
      continue;
    }
    print(formatted("{} {:<{}}  {:>7}  {:>7}  {:<7} {}", used ? '*' : ' ', model.choice.text(),
                    width, size_text(model.bytes), model.parameters, model.quantization,
                    model.local ? "local" : "REMOTE"),
          used ? Style::bold : Style::plain);
  }
  if (in_use && !std::ranges::contains(models, *in_use, &ModelInfo::choice)) {
    tell(formatted("In use, and not listed here: {}", in_use->text()));
  } else if (models.empty()) {
    tell("No chat model is installed. " + model_offer());
  } else if (!in_use) {
    tell("None is in use; choose one with `ibid model use NAME`.");
  }
  return 0;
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
  const auto model = use_model(app, call.text);
  if (model->is_local()) {
    tell(formatted("{} now answers, on this machine.", model->name()), Style::good);
  } else {
    tell(formatted("{} now answers. It is REMOTE: your questions, and passages of your notes, "
                   "will leave this machine.",
                   model->name()),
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
