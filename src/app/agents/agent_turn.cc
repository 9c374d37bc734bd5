#include "app/agents/agent_turn.h"

#include <algorithm>
#include <thread>

#include "app/agents/agent_prompt.h"
#include "app/agents/agent_steps.h"
#include "app/agents/agent_table.h"
#include "app/privacy/local_only.h"
#include "app/privacy/outflow.h"
#include "app/vaults/writing.h"
#include "base/hash.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr Millis kPulse(250);
constexpr std::size_t kNamedFiles = 5;

std::string some_of(std::vector<std::string> paths) {
  const std::size_t all = paths.size();
  paths.resize(std::min(all, kNamedFiles));
  return join(paths, ", ") +
         (all > kNamedFiles ? formatted(" and {} more", all - kNamedFiles) : "");
}

// For the event that says who writes.
class AgentAsModel final : public ChatModel {
 public:
  explicit AgentAsModel(std::string name) : name_(std::move(name)) {}
  std::string name() const override { return name_; }
  bool is_local() const override { return false; }
  int context_tokens() const override { return 0; }
  Reply stream(const ChatRequest&, const std::function<void(const Delta&)>&,
               const std::stop_token&) override {
    fail(Fault::usage, "{} is an agent, not a model", name_);
  }

 private:
  std::string name_;
};

// An agent reads what it likes, in the vault or outside it, so the only way to keep a folder from
// it is not to run it.
void require_allowed(App& app, const AgentRow& row, OpenVault& vault,
                     const std::vector<Path>& local_only) {
  if (!local_only.empty()) {
    fail(Fault::usage,
         "{} can read any file on this machine, so it does not run while a folder is local-only, "
         "as {} is; choose a model instead",
         row.label, local_only.front().native());
  }
  if (OffLimits(app, Audience::local_model).overlaps(vault)) {
    fail(Fault::usage, "{} cannot work in {}, which has notes for which AI is off", row.label,
         vault.root().native());
  }
  if (!is_enabled(app, row)) fail(Fault::usage, "{} is not enabled", row.label);
}

// An agent's session goes on only while it holds the same turns as the conversation: not after a
// rerun, a deletion, another model's answer, or once a turn is withheld.
class SessionLink {
 public:
  SessionLink(App& app, const std::string& conversation, const std::string& turn,
              const std::string& place)
      : app_(app), key_(conversation.empty() ? "" : "agent-session " + conversation) {
    std::string ids = place;
    if (!key_.empty()) {
      for (const PastTurn& past : app.conversations().turns_before(turn)) {
        ids += past.id;
        ++turns_;
      }
    }
    before_ = content_hash(ids);
    after_ = content_hash(ids + turn);
  }

  std::string earlier(const History& history, bool continues) const {
    if (key_.empty() || history.asked.size() + (continues ? 1 : 0) != turns_) return "";
    const std::string kept = app_.store().setting(key_, "").value_or("");
    return kept.starts_with(before_) ? kept.substr(before_.size()) : "";
  }

  void keep(const std::string& session) const {
    if (!key_.empty()) app_.store().set_setting(key_, "", after_ + session);
  }

 private:
  App& app_;
  std::string key_;
  std::size_t turns_ = 0;
  std::string before_;
  std::string after_;
};

// Keeps the checkpoint's pulse, and stops the turn once the agent may no longer run.
class Supervisor {
 public:
  Supervisor(const std::stop_token& outer, std::function<void()> check)
      : follower_(outer, [this] { source_.request_stop(); }),
        thread_([this, check = std::move(check)](const std::stop_token& over) {
          watch(check, over);
        }) {}

  std::stop_token token() const { return source_.get_token(); }
  // Ends the watch. Null unless it was the watch that stopped the turn.
  std::exception_ptr objection() {
    thread_ = {};
    return objection_;
  }

 private:
  void watch(const std::function<void()>& check, const std::stop_token& over) {
    while (!over.stop_requested()) {
      try {
        pause_for(kPulse, over);
        check();
      } catch (const std::exception&) {
        if (over.stop_requested()) return;
        objection_ = std::current_exception();
        source_.request_stop();
      }
    }
  }

  std::stop_source source_;
  std::stop_callback<std::function<void()>> follower_;
  std::exception_ptr objection_;
  std::jthread thread_;
};

struct AgentTurn {
  App& app;
  const AgentRow& row;
  OpenVault& vault;
  const History& history;
  const Reach& reach;
  const Assistance& assistance;
  const EventSink& on_event;
  const bool may_change = assistance.mode == Mode::change && !assistance.review;
  AgentSteps steps{vault, may_change, assistance.guidance.approver, on_event};

  void notify(const std::string& text) const { on_event({Event::Kind::notice, text}); }

  void converse(acp::Launch launch, std::string_view question, const std::stop_token& stop) {
    on_event({Event::Kind::status, formatted("Starting {}", row.label)});
    acp::Agent agent(std::move(launch));
    const SessionLink link(app, reach.conversation, assistance.task,
                           formatted("{} {}", row.name, vault.root().native()));
    const std::string earlier = link.earlier(history, !assistance.earlier.empty());
    const std::string session = agent.open_session(earlier, stop);
    if (!agent.choose_mode(may_change ? row.changing_modes : row.reading_modes, stop) &&
        !may_change) {
      notify(
          formatted("{} offers no read-only mode. What it asks to change is refused.", row.label));
    }
    const acp::Listener listener{
        .on_update = std::bind_front(&AgentSteps::add_update, &steps),
        .permits = [&](const Json& call) { return steps.permits(call, stop); }};
    std::string prompt = session == earlier ? "" : agent_briefing(history, vault);
    prompt += agent_request(question, reach, assistance, may_change);
    const Outflow outflow(app, reach.conversation, assistance.task,
                          [&](const Event& event) { steps.set_sent(event.details->at("sent")); });
    Steering* steering = assistance.guidance.steering.get();
    while (true) {
      on_event({Event::Kind::status, formatted("{} is working", row.label)});
      prompt = outflow.release_to_agent(std::string(row.label), prompt);
      link.keep(session);
      const std::string reason = agent.prompt(prompt, listener, stop);
      if (reason != "end_turn") {
        notify(formatted("{} {}.", row.label,
                         reason == "refusal"     ? "refused to go on"
                         : reason == "cancelled" ? "gave up"
                                                 : "stopped at a limit of its own"));
      }
      if (steering == nullptr || steering->close_if_read()) break;
      // The protocol takes no word during a prompt.
      prompt = join(steering->take(), "\n\n");
      steps.start_paragraph();
    }
    note_sign_in(app, row, false);
  }

  void report(const Checkpoint::Outcome& outcome) {
    if (assistance.guidance.on_written && !outcome.changes.empty()) {
      assistance.guidance.on_written(vault.id());
    }
    steps.add_changes(outcome);
    if (!may_change && !outcome.changes.empty()) {
      notify(
          formatted("Files changed while {} was only to read. Undo takes that back.", row.label));
    }
    if (const auto unclaimed = steps.unreported(outcome); !unclaimed.empty()) {
      notify(
          formatted("{} did not report changing {}. If another editor or a sync did, Undo takes "
                    "that back too.",
                    row.label, some_of(unclaimed)));
    }
    if (!outcome.beyond_undo.empty()) {
      notify(formatted("Undo cannot take back what happened to {}.", some_of(outcome.beyond_undo)));
    }
  }
};

}  // namespace

Answer ask_agent(App& app, const History& history, std::string_view question, const Reach& reach,
                 const Assistance& assistance, const ModelChoice& choice,
                 const ModelOptions& options, const EventSink& on_event, const Monitor& monitor) {
  const AgentRow& row = agent_row(choice.name);
  if (assistance.vaults.empty()) fail(Fault::usage, "{} needs a folder to work in", row.label);
  OpenVault& vault = *assistance.vaults.front();
  acp::Launch launch = launch_of(app, row, vault.root());
  launch.patience = options.timeout;
  const std::vector<Path> known_places = local_only_places(app);
  require_allowed(app, row, vault, local_only_folders(app));
  // Looking through every vault is too slow to repeat, and ibid remembers each folder that it
  // marks.
  const auto check_again = [&] {
    std::vector<Path> added = local_only_places(app);
    std::erase_if(added, [&](const Path& one) { return std::ranges::contains(known_places, one); });
    require_allowed(app, row, vault, added);
  };

  AgentTurn turn{app, row, vault, history, reach, assistance, on_event};
  const AgentAsModel model(choice.text());
  on_event({.kind = Event::Kind::model, .model = &model});
  add_detail(on_event, "agent", {{"name", row.name}, {"vault_id", vault.id()}});
  turn.notify(
      formatted("{} reads {} with its own tools, and sends what it reads to its provider.{}",
                row.label, vault.root().filename().native(),
                assistance.vaults.size() > 1 ? " It works in that one folder." : ""));
  if (assistance.mode == Mode::change && !turn.may_change) {
    turn.notify(formatted("{} cannot hold changes for a review, so it only reads.", row.label));
  }
  on_event({Event::Kind::status, "Taking versions"});
  auto checkpoint = std::make_unique<Checkpoint>(writable(app.home(), vault), assistance.task,
                                                 std::string(row.label), monitor);
  if (turn.may_change && checkpoint->uncovered() > 0) {
    turn.notify(formatted("Undo does not cover {}: too large, or not readable.",
                          count_of(checkpoint->uncovered(), "file")));
  }
  Supervisor supervisor(monitor.stop, [&] {
    checkpoint->pulse();
    check_again();
  });
  std::exception_ptr failure;
  try {
    check_again();  // Taking versions may have been long.
    turn.converse(std::move(launch), question, supervisor.token());
  } catch (const acp::SignInRequired&) {
    note_sign_in(app, row, true);
    failure = std::make_exception_ptr(
        Error(Fault::unavailable,
              formatted("sign-in required for {}. {} Then ask again.", row.label, row.sign_in)));
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  const std::exception_ptr objection = supervisor.objection();
  turn.report(checkpoint->finish());
  checkpoint.reset();
  discard_unused_copies(app);  // It may have been disabled meanwhile.
  if (failure) std::rethrow_exception(objection ? objection : failure);
  return {.text = turn.steps.text(), .status = AnswerStatus::unverified, .model = model.name()};
}

}  // namespace ibid
