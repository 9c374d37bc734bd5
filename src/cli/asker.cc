#include "cli/asker.h"

#include "app/assistant/tool_support.h"
#include "app/privacy/outflow.h"
#include "app/turns/past_tasks.h"
#include "base/error.h"
#include "base/hash.h"
#include "chat/commands.h"
#include "cli/answer_view.h"
#include "cli/card_prompt.h"
#include "cli/compare_view.h"
#include "cli/interrupt.h"
#include "cli/keyboard.h"
#include "cli/terminal.h"

namespace ibid::cli {

Asker::Asker(const Call& call)
    : call_(call),
      app_(call.home),
      vault_(std::make_shared<OpenVault>(app_, app_.vault_root(call.vault))) {
  if (!call.mode.empty()) mode_ = mode_from(call.mode);
}

void Asker::hold(const ModelChoice& model, bool local) {
  if (model != choice()) grants_->reset();
  if (local) picked_ = model;
  held_ = local ? std::nullopt : std::optional(model);
  app_.conversations().change(conversation(), {.choice = local ? "" : model.text()});
}

std::optional<ModelChoice> Asker::choice() const {
  if ((held_ || picked_) && ai_is_on(vault_->settings())) return held_ ? held_ : picked_;
  if (!(call_.endpoint.empty() && call_.model.empty()) && !ai_is_on(vault_->settings())) {
    fail(Fault::usage, "AI is turned off; turn it on with `ibid config set ai on`");
  }
  if (!call_.endpoint.empty()) {
    return ModelChoice{ModelChoice::Provider::endpoint, call_.model, call_.endpoint};
  }
  return call_.model.empty() ? chosen_model(vault_->settings()) : ModelChoice::parse(call_.model);
}

Mode Asker::mode() { return mode_ ? *mode_ : default_mode(app_, choice()); }

bool Asker::check_tools() {
  const auto chosen = choice();
  if (!chosen) fail(Fault::usage, "no chat model is chosen; see `ibid model list`");
  const Interrupt interrupt;
  const auto model =
      Outflow(app_).reach(*chosen, model_options(vault_->settings()), interrupt.token());
  return calls_tools(app_, *chosen, *model, true, interrupt.token());
}

void Asker::warm() {
  if (const auto model = choice()) {
    warming_.warm(*model, model_options(vault_->settings()),
                  {.mode = mode(), .mode_is_chosen = mode_.has_value(), .vaults = {vault_}});
  }
}

void Asker::ask_once(std::string_view question) {
  show([&](const EventSink& on_event, const Monitor& monitor, Approver approver) {
    const auto model = extras_.model_for(app_, choice());
    Reach reach{.vaults = {vault_.get()}, .off_limits = {app_, model}, .deeper = call_.deeper};
    extras_.add_to(reach);
    const Mode mode = parse_command(question) ? Mode::change : mode_.value_or(Mode::notes);
    return ibid::ask(app_, {}, question, reach,
                     {.mode = mode,
                      .mode_is_chosen = true,
                      .review = mode == Mode::change && asks_for_review(question),
                      .vaults = {vault_},
                      .task = random_id(),
                      .guidance = {.grants = grants_, .approver = std::move(approver)}},
                     model, model_options(vault_->settings()), on_event, monitor);
  });
}

bool Asker::ask_and_save(std::string_view question, const Listener& listener,
                         const std::string& dug_from) {
  check_question(question);
  TurnRecord turn{.conversation = conversation(),
                  .replaces = dug_from,
                  .question = std::string(question),
                  .scope = {.vaults = {vault_->id()}},
                  .deeper = !dug_from.empty(),
                  .review = review_};
  const bool mode_is_chosen = settle_mode(app_.conversations(), turn, mode_, mode());
  const auto model = extras_.model_for(app_, turn, choice());
  if (model) turn.choice = model->text();
  TurnLog log(app_.conversations(), std::move(turn), extras_.files());
  const auto steering = std::make_shared<Steering>(
      [&](std::string_view text) { log.add({"steer", json_text({{"text", text}})}); });
  if (model) {
    warming_.was_asked(*model, log.head().mode);
  } else {
    steering->close();
  }
  const auto run = [&](const EventSink& on_event, const Monitor& monitor, Approver approver) {
    return run_saved_turn(
        app_, log, extras_.files(),
        {.find_vault = [&](std::string_view id) { return id == vault_->id() ? vault_ : nullptr; },
         .model = model,
         .model_options = model_options(vault_->settings()),
         .on_event = on_event,
         .monitor = monitor,
         .mode_is_chosen = mode_is_chosen,
         .guidance = {grants_, std::move(approver), steering}});
  };
  return show(run, [&](const std::stop_token& stop) {
    Typed typed = typed_line(Clock::time_point::max(), stop);
    for (; typed.kind == Typed::Kind::line; typed = typed_line(Clock::time_point::max(), stop)) {
      if (RestartOffer::take(app_.home(), typed.line)) continue;
      if (!typed.line.empty()) listener(typed.line, *steering);
    }
    if (typed.kind == Typed::Kind::ended) listener(std::nullopt, *steering);
  });
}

std::vector<TurnRecord> Asker::turns() { return app_.conversations().turns(conversation()); }

void Asker::start_afresh() {
  conversation_.clear();
  held_.reset();
  grants_->reset();
}

// A new one if there is none yet, or it was deleted in the app.
const std::string& Asker::conversation() {
  try {
    app_.conversations().conversation(conversation_);
  } catch (const Error& error) {
    if (error.fault() != Fault::not_found) throw;
    grants_->reset();
    conversation_ = app_.conversations().create({.vaults = {vault_->id()}}).id;
  }
  return conversation_;
}

bool Asker::show(const Turn& turn, const std::function<void(const std::stop_token&)>& listen) {
  const Interrupt interrupt;
  AnswerView view(call_.json);
  std::jthread listening;
  Approver approver;
  if (has_keyboard()) {
    if (listen) listening = std::jthread(listen);
    approver = [&](const Card& card, const std::stop_token& stop) {
      listening = {};
      view.end_line();
      const std::chrono::seconds patience(vault_->settings().number(setting::kCardTime));
      Decision decision = put_card(card, patience, stop);
      if (listen) listening = std::jthread(listen);
      return decision;
    };
  }
  CompareView comparison(call_.json);
  RestartOffer restart(app_.home(), listen != nullptr);
  std::mutex drawing;
  const auto draw = [&](const Event& event) {
    const std::scoped_lock lock(drawing);
    if (!comparison.show(event) && !restart.show(event)) view.show(event);
  };
  try {
    const Answer answer = turn(draw, progress_monitor(interrupt.token()), approver);
    listening.request_stop();
    if (!comparison.finish()) view.finish(answer);
  } catch (const Error&) {
    comparison.finish();
    view.end_line();
    throw;
  }
  return !view.was_paused();
}

}  // namespace ibid::cli
