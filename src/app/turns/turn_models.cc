#include "app/turns/turn_models.h"

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "app/connections/reach.h"
#include "app/models/preferences.h"
#include "base/error.h"
#include "base/text.h"
#include "chat/compare.h"
#include "llm/engine_watch.h"

namespace ibid {
namespace {

using Provider = ModelChoice::Provider;

constexpr int kSmallContext = 4096;
constexpr Millis kSmallnessKept = std::chrono::days(7);

std::string smallness_key(const ModelChoice& choice) { return "small-context " + choice.text(); }

// A bridge to Apple's on-device model does not say what it holds.
bool is_known_small(App& app, const ModelChoice& choice) {
  const std::string name = ascii_lower(choice.name);
  if (name.contains("apple") && (name.contains("device") || name.contains("foundation"))) {
    return true;
  }
  const auto since = app.store().setting(smallness_key(choice), "");
  return since && Millis(epoch_millis() - std::stoll(*since)) < kSmallnessKept;
}

// The server has refused the prompt's length, and names either no limit or a small one.
bool shows_small_context(App& app, const ModelChoice& choice, const Error& error) {
  const bool is_served =
      choice.provider == Provider::endpoint || choice.provider == Provider::connection;
  const std::string_view said = error.what();
  if (!is_served || error.fault() != Fault::limit || !said.contains("does not fit") ||
      is_known_remote(app, choice) || is_known_small(app, choice)) {
    return false;
  }
  std::string numbers(said);
  std::erase(numbers, ',');
  std::ranges::replace_if(numbers, std::not_fn(is_digit), ' ');
  const auto is_about_4000 = [](std::string_view n) {
    return n.size() == 4 && n.starts_with("40");
  };
  return trim(numbers).empty() || std::ranges::any_of(split(numbers, ' '), is_about_4000);
}

std::unique_ptr<ChatModel> open_one(App& app, const Outflow& outflow, const ModelChoice& choice,
                                    ModelOptions options, const EventSink& on_event,
                                    const std::stop_token& stop) {
  options = tuned_options(app, choice, std::move(options));
  if (is_known_small(app, choice) && preferences_of(app, choice).context_tokens == 0) {
    options.context_tokens = std::min(options.context_tokens, kSmallContext);
  }
  const int patience = app.settings().number(setting::kStallTime);
  const auto tell = [&on_event, patience](bool stalled) {
    add_detail(on_event, "stalled", stalled ? patience : 0);
  };
  return with_engine_watch(outflow.reach(choice, std::move(options), stop), choice, app.home(),
                           {std::chrono::seconds(patience), tell});
}

// One attempt after another at the same question.
class Attempts {
 public:
  Attempts(App& app, const EventSink& on_event, const std::stop_token& stop, const Attempt& attempt)
      : app_(app), on_event_(on_event), stop_(stop), attempt_(attempt) {}

  Answer by(const ModelChoice& model) {
    try {
      return once(model);
    } catch (const Error& error) {
      if (has_begun_ || !shows_small_context(app_, model, error)) throw;
    }
    app_.store().set_setting(smallness_key(model), "", std::to_string(epoch_millis()));
    on_event_({Event::Kind::notice,
               formatted("{} holds only about 4,000 tokens, so it is given less to read.",
                         name_of(model))});
    return once(model);
  }

  bool may_go_on_after(const Error& error) const {
    using enum Fault;
    const Fault fault = error.fault();
    return !has_begun_ && !stop_.stop_requested() &&
           (fault == unavailable || fault == timeout || fault == not_found || fault == damaged);
  }

  bool allows(const ModelChoice& model) const {
    return !stays_local_ || !is_known_remote(app_, model);
  }

  static std::string name_of(const ModelChoice& model) {
    return model.name.empty() ? model.text() : model.name;
  }

 private:
  Answer once(const ModelChoice& model) {
    // One that cannot be reached cannot say where it runs, and then counts as local.
    const bool must_be_local = stays_local_;
    stays_local_ = stays_local_ || !is_known_remote(app_, model);
    return attempt_(model, [&](const Event& event) {
      // This comes before anything is sent to it.
      if (must_be_local && event.kind == Event::Kind::model && !event.model->is_local()) {
        fail(Fault::unavailable,
             "{} is not on this machine, so it does not stand by for a local model",
             name_of(model));
      }
      if (event.kind == Event::Kind::text || event.kind == Event::Kind::call) has_begun_ = true;
      on_event_(event);
    });
  }

  App& app_;
  const EventSink& on_event_;
  const std::stop_token& stop_;
  const Attempt& attempt_;
  bool stays_local_ = false;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<ChatModel> open_turn_model(App& app, const Settings& settings,
                                           const Outflow& outflow, const ModelChoice& choice,
                                           std::span<const ModelChoice> compared,
                                           const ModelOptions& options, const EventSink& on_event,
                                           const std::stop_token& stop) {
  if (compared.empty()) return open_one(app, outflow, choice, options, on_event, stop);
  std::vector<std::future<std::unique_ptr<ChatModel>>> opening;
  for (const ModelChoice& one : compared) {
    opening.push_back(std::async(
        std::launch::async, [&] { return open_one(app, outflow, one, options, on_event, stop); }));
  }
  std::vector<Comparison::Entrant> entrants;
  bool is_for_outside = is_known_remote(app, choice);
  for (std::size_t i = 0; i < compared.size(); ++i) {
    Comparison::Entrant& entrant = entrants.emplace_back(compared[i].text());
    try {
      entrant.model = opening[i].get();
      entrant.instructions = instructions_for(app, settings, compared[i]);
      is_for_outside = is_for_outside || (compared[i] == choice && !entrant.model->is_local());
    } catch (const Error& error) {
      check_stop(stop);
      entrant.error = error.what();
    }
  }
  for (Comparison::Entrant& entrant : entrants) {
    if (is_for_outside || !entrant.model || entrant.model->is_local()) continue;
    entrant.model.reset();
    entrant.error = "it has only now turned out not to be on this machine; ask again";
  }
  return std::make_unique<Comparison>(std::move(entrants));
}

Answer with_stand_by(App& app, const Settings& settings, const std::optional<ModelChoice>& model,
                     const EventSink& on_event, const std::stop_token& stop,
                     const Attempt& attempt) {
  if (!model || model->provider == Provider::agent) return attempt(model, on_event);
  std::vector<ModelChoice> waiting = stand_by_models(settings);
  std::erase(waiting, *model);
  Attempts attempts(app, on_event, stop, attempt);
  for (ModelChoice current = *model;;) {
    try {
      return attempts.by(current);
    } catch (const Error& error) {
      if (!attempts.may_go_on_after(error)) throw;
      const auto barred = std::erase_if(waiting, [&](auto& one) { return !attempts.allows(one); });
      if (waiting.empty()) {
        if (barred > 0) {
          on_event({Event::Kind::notice,
                    "No stand-by was asked: a remote model never takes over from a local one."});
        }
        throw;
      }
      on_event({Event::Kind::notice, formatted("{} failed ({}), so the stand-by {} is asked.",
                                               Attempts::name_of(current), error.what(),
                                               Attempts::name_of(waiting.front()))});
    }
    current = std::move(waiting.front());
    waiting.erase(waiting.begin());
    add_detail(on_event, "stand_by", current.text());
  }
}

std::vector<ModelChoice> stand_by_models(const Settings& settings) {
  std::vector<ModelChoice> models;
  const std::string names = collapse_spaces(settings.text(setting::kStandBy));
  for (const std::string_view name : split(names, ' ')) {
    try {
      ModelChoice model = ModelChoice::parse(name);
      if (model.provider == Provider::agent || std::ranges::contains(models, model)) continue;
      if (models.size() < kMostStandBy) models.push_back(std::move(model));
    } catch (const Error&) {
      continue;  // Such as the one empty name of an empty list.
    }
  }
  return models;
}

std::string checked_stand_by(std::span<const std::string> names) {
  if (names.size() > kMostStandBy)
    fail(Fault::limit, "name at most {} stand-by models", kMostStandBy);
  std::vector<std::string> texts;
  for (const std::string& name : names) {
    const ModelChoice model = ModelChoice::parse(name);
    if (model.provider == Provider::agent) fail(Fault::usage, "an agent cannot stand by");
    if (std::ranges::any_of(texts.emplace_back(model.text()), is_space)) {
      fail(Fault::usage, "a model with a space in its name cannot stand by");
    }
  }
  return join(texts, " ");
}

}  // namespace ibid
