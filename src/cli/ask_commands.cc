#include <editline/readline.h>

#include <clocale>
#include <cstdlib>
#include <iostream>

#include "app/checkup.h"
#include "app/turns/saved_turn.h"
#include "app/turns/warming.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/answer_view.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

namespace ibid::cli {
namespace {

class Asker {
 public:
  explicit Asker(const Call& call)
      : call_(call),
        app_(call.home),
        vault_(std::make_shared<OpenVault>(app_, app_.vault_root(call.vault))) {}

  OpenVault& vault() { return *vault_; }
  void start_afresh() { conversation_.clear(); }

  std::optional<ModelChoice> choice() const {
    if (!(call_.endpoint.empty() && call_.model.empty()) && !ai_is_on(vault_->settings())) {
      fail(Fault::usage, "AI is turned off; turn it on with `ibid config set ai on`");
    }
    if (!call_.endpoint.empty()) {
      return ModelChoice{ModelChoice::Provider::endpoint, call_.model, call_.endpoint};
    }
    return call_.model.empty() ? chosen_model(vault_->settings()) : ModelChoice::parse(call_.model);
  }

  void ask_once(std::string_view question) {
    show([&](const EventSink& on_event, const Monitor& monitor) {
      const auto model = choice();
      const Reach reach{
          .vaults = {vault_.get()}, .off_limits = {app_, model}, .deeper = call_.deeper};
      return ibid::ask(app_, {}, question, reach, model, model_options(vault_->settings()),
                       on_event, monitor);
    });
  }

  void ask_and_save(std::string_view question, const std::string& dug_from = {}) {
    check_question(question);
    show([&](const EventSink& on_event, const Monitor& monitor) {
      const TurnSetting setting{
          [&](std::string_view id) { return id == vault_->id() ? vault_ : nullptr; }, choice(),
          model_options(vault_->settings()), on_event, monitor};
      const Scope scope{.vaults = {vault_->id()}};
      TurnLog log(app_.conversations(),
                  {.conversation = conversation(scope),
                   .replaces = dug_from,
                   .question = std::string(question),
                   .scope = scope,
                   .deeper = !dug_from.empty()},
                  {});
      if (setting.model) warming_.was_asked(*setting.model);
      return run_saved_turn(app_, log, {}, setting);
    });
  }

  void dig_deeper() {
    const auto turns = app_.conversations().turns(conversation({.vaults = {vault_->id()}}));
    if (turns.empty()) fail(Fault::usage, "ask a question first");
    ask_and_save(turns.back().question, turns.back().id);
  }

  void warm() {
    if (const auto model = choice()) warming_.warm(*model, model_options(vault_->settings()));
  }

 private:
  // A new one if there is none yet, or it was deleted in the app.
  const std::string& conversation(const Scope& scope) {
    try {
      app_.conversations().conversation(conversation_);
    } catch (const Error& error) {
      if (error.fault() != Fault::not_found) throw;
      conversation_ = app_.conversations().create(scope).id;
    }
    return conversation_;
  }

  void show(const std::function<Answer(const EventSink&, const Monitor&)>& turn) const {
    const Interrupt interrupt;
    AnswerView view(call_.json);
    try {
      view.finish(
          turn([&](const Event& event) { view.show(event); }, progress_monitor(interrupt.token())));
    } catch (const Error&) {
      view.end_line();
      throw;
    }
  }

  const Call& call_;
  App app_;
  std::shared_ptr<OpenVault> vault_;
  std::string conversation_;
  Warming warming_{app_.home()};
};

std::optional<std::string> next_line() {
  if (!is_terminal(stdin) || !is_terminal(stdout)) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }
  print("");
  const std::unique_ptr<char, void (*)(void*)> line(readline("> "), std::free);
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

constexpr std::string_view kChatHelp =
    "Ask a question. /deeper asks it again with a wider search, /new starts afresh, Ctrl-C stops "
    "an answer, /quit or Ctrl-D leaves.";

}  // namespace

int ask(const Call& call) {
  if (trim(call.text).empty()) fail(Fault::usage, "say what to ask: ibid ask QUESTION");
  Asker asker(call);
  asker.ask_once(call.text);
  if (!call.json && is_terminal(stderr) && !asker.choice()) tell("\n" + model_offer());
  return 0;
}

int chat(const Call& call) {
  std::setlocale(LC_CTYPE, "");  // So that the line editor takes any script.
  Asker asker(call);
  if (is_terminal(stdin)) asker.warm();
  Index& index = asker.vault().index();
  index.watch();
  index.refresh(progress_monitor());
  const auto model = asker.choice();
  tell(formatted("{}: {}, {}", asker.vault().root().native(),
                 count_of(index.snapshot()->totals().notes, "note"),
                 model ? "answered by " + model->text() : "answered with quotes"),
       Style::bold);
  if (!model && is_terminal(stderr)) tell(model_offer());
  tell(kChatHelp);
  int status = 0;
  while (const auto line = next_line()) {
    const std::string_view text = trim(*line);
    if (text == "/quit" || text == "/exit") break;
    if (text == "/new") {
      asker.start_afresh();
    } else if (text != "/deeper" && text.starts_with('/') && !text.contains(' ') &&
               text.rfind('/') == 0) {
      tell(kChatHelp);
    } else if (!text.empty()) {
      try {
        text == "/deeper" ? asker.dig_deeper() : asker.ask_and_save(text);
      } catch (const Error& error) {
        tell(error.what(), error.fault() == Fault::cancelled ? Style::dim : Style::bad);
        status = is_terminal(stdin) ? 0 : 1;
      }
    }
  }
  return status;
}

}  // namespace ibid::cli
