#pragma once

#include <memory>
#include <thread>

#include "app/turns/saved_turn.h"
#include "app/turns/warming.h"
#include "cli/commands.h"
#include "cli/extras.h"

namespace ibid::cli {

// Runs turns on one vault, and shows them in the terminal.
class Asker {
 public:
  explicit Asker(const Call& call);

  OpenVault& vault() { return *vault_; }
  std::optional<ModelChoice> choice() const;
  // It answers from now on; a remote one, until the conversation ends.
  void hold(const ModelChoice& model, bool local);
  Grants& grants() { return *grants_; }
  Extras& extras() { return extras_; }
  // Goes on with one of the answers that were compared last.
  void pick(std::string_view number) { hold(extras_.pick(app_, turns(), number), false); }

  // As chosen, or else the model's default.
  Mode mode();
  void set_mode(Mode mode) { mode_ = mode; }
  bool reviews() const { return review_; }
  void set_review(bool review) { review_ = review; }
  // Probes the model again.
  bool check_tools();

  void warm();
  // Nothing is saved.
  void ask_once(std::string_view question);

  // Gets each line that is typed while a turn runs, on another thread, and nothing for Ctrl-D.
  using Listener = std::function<void(const std::optional<std::string>& line, Steering& steering)>;
  // Returns false if a limit paused the task. `dug_from` is the turn that it digs deeper than.
  bool ask_and_save(std::string_view question, const Listener& listener,
                    const std::string& dug_from = {});
  std::vector<TurnRecord> turns();
  // The grants end too.
  void start_afresh();

 private:
  using Turn = std::function<Answer(const EventSink&, const Monitor&, Approver)>;

  const std::string& conversation();
  // `listen` runs on a thread of its own whenever no card waits.
  bool show(const Turn& turn, const std::function<void(const std::stop_token&)>& listen = {});

  const Call& call_;
  Extras extras_{call_};
  App app_;
  std::shared_ptr<OpenVault> vault_;
  std::string conversation_;
  std::optional<ModelChoice> picked_;  // Takes the place of the command line's.
  std::optional<ModelChoice> held_;    // By this conversation.
  std::optional<Mode> mode_;
  bool review_ = false;
  std::shared_ptr<Grants> grants_ = std::make_shared<Grants>();
  Warming warming_{app_};
};

}  // namespace ibid::cli
