#include "app/turns/turns.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/assistant/todo.h"
#include "app/assistant/tool_support.h"
#include "app/turns/comparing.h"
#include "app/turns/images.h"
#include "app/turns/past_tasks.h"
#include "app/turns/saved_turn.h"
#include "app/vaults/workspace.h"
#include "base/text.h"
#include "llm/ollama.h"
#include "vault/exclusions.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxRunning = 32;
constexpr std::size_t kMaxChosenNotes = 2'000;
constexpr std::size_t kMaxSelectedNotes = 200;
constexpr std::size_t kMaxSteeringBytes = 4000;
constexpr Millis kStopPatience{5000};
constexpr Millis kLookAgainAfter{150};

void apply_to(TurnRecord& turn, TurnFiles& files, Ask ask) {
  if (ask.question) turn.question = trim(*ask.question);
  turn.deeper = ask.deeper;
  if (ask.scope) turn.scope = std::move(*ask.scope);
  if (ask.review) turn.review = *ask.review;
  if (ask.selected) turn.selected = std::move(*ask.selected);
  if (ask.attachments) files.attachments = std::move(*ask.attachments);
  if (ask.open) {
    turn.open = std::move(ask.open->note);
    turn.selection = trim(ask.open->selection);
    files.unsaved = std::move(ask.open->unsaved);
  }
  for (const TurnFiles::File& file : files.attachments) turn.attachments.push_back(file.name);
}

// A note that merely happens to be open is no part of a turn that changes nothing.
void drop_idle_note(TurnRecord& turn, TurnFiles& files) {
  if (!turn.open) return;
  const bool may_change = turn.mode == Mode::change || todo_arguments(turn.question);
  if (may_change && !is_memory_note(turn.open->path)) return;
  if (turn.scope.kind != Scope::Kind::file && turn.selection.empty() &&
      !std::ranges::contains(turn.scope.notes, *turn.open)) {
    turn.open.reset();
    files.unsaved.reset();
  }
}

// Who gets the notes. Another model in the same place is no change of that.
std::string provider_of(const std::optional<ModelChoice>& model) {
  if (!model) return "";
  const bool is_agent = model->provider == ModelChoice::Provider::agent;
  return formatted("{} {} {} {}", std::to_underlying(model->provider), model->url,
                   is_agent ? model->name : model->connection, has_cloud_tag(model->name));
}

std::vector<std::string> vaults_of(const Scope& scope) {
  std::vector<std::string> ids = scope.vaults;
  for (const NoteRef& note : scope.notes) ids.push_back(note.vault);
  return ids;
}

void check(const TurnRecord& turn, const TurnFiles& files) {
  check_question(turn.question);
  if (turn.scope.notes.size() > kMaxChosenNotes) {
    fail(Fault::limit, "choose at most {} notes, or ask about their folder", kMaxChosenNotes);
  }
  if (turn.selected.size() > kMaxSelectedNotes) {
    fail(Fault::limit, "select at most {} notes", kMaxSelectedNotes);
  }
  check_attachments(files);
}

std::shared_ptr<OpenVault> vault_or_null(Workspace& workspace, std::string_view id) {
  for (auto& vault : workspace.vaults()) {
    if (vault->id() == id) return std::move(vault);
  }
  return nullptr;
}

// AI may be off for one vault alone.
void check_ai_is_on(Workspace& workspace, const TurnRecord& turn) {
  std::vector<std::string> ids = vaults_of(turn.scope);
  if (turn.open) ids.push_back(turn.open->vault);
  for (const auto& vault : workspace.vaults()) {
    if (std::ranges::contains(ids, vault->id()) && !ai_is_on(vault->settings())) {
      fail(Fault::unavailable, "AI is turned off for {}", vault->root().native());
    }
  }
}

}  // namespace

Turns::Turns(Workspace& workspace)
    : workspace_(workspace),
      warming_(workspace.app()),
      provider_(provider_of(workspace.chat_model())),
      tasks_(workspace.feed(), [this](const std::string& conversation, Ask ask) {
        // Another process may have chosen another provider a moment ago.
        if (settings_changed()) fail(Fault::conflict, "the queue has been cleared");
        start(conversation, std::move(ask));
      }) {}

Turns::~Turns() {
  tasks_.close();
  for (Running& running : running_) running.thread.request_stop();
  running_.clear();
}

std::optional<ModelChoice> Turns::model_of(std::string_view conversation) {
  if (!workspace_.ai()) return workspace_.chat_model();
  const std::string held = workspace_.app().conversations().choice_of(conversation);
  return held.empty() ? workspace_.chat_model() : ModelChoice::parse(held);
}

// A held model may be remote where the default is a local one of the same Ollama.
std::string Turns::provider_in(std::string_view conversation) {
  const std::string held = workspace_.app().conversations().choice_of(conversation);
  return held.empty() ? provider_of(workspace_.chat_model())
                      : "held " + provider_of(ModelChoice::parse(held));
}

void Turns::warm(std::optional<Mode> mode, const std::vector<std::string>& vaults) {
  const auto model = workspace_.chat_model();
  if (!model) return;
  Assistance assistance{.mode = mode.value_or(default_mode(workspace_.app(), model)),
                        .mode_is_chosen = mode.has_value()};
  if (vaults.empty()) assistance.vaults = workspace_.vaults();
  for (const std::string& id : vaults) assistance.vaults.push_back(workspace_.vault(id));
  warming_.warm(*model, model_options(workspace_.app().settings()), std::move(assistance));
}

std::pair<TurnRecord, TurnFiles> Turns::prepare(std::string_view conversation, Ask ask) {
  if (!workspace_.ai()) fail(Fault::unavailable, "AI is turned off; turn it on in the settings");
  Conversations& store = workspace_.app().conversations();
  TurnRecord turn{.conversation = std::string(conversation),
                  .replaces = ask.replace,
                  .scope = store.conversation(conversation).scope};
  TurnFiles files;
  if (!turn.replaces.empty()) {
    TurnRecord old = store.turn(turn.replaces);
    turn.question = std::move(old.question);
    turn.scope = std::move(old.scope);
    turn.open = std::move(old.open);
    turn.selection = std::move(old.selection);
    turn.mode = old.mode;
    turn.review = old.review;
    turn.selected = std::move(old.selected);
    files = store.files(turn.replaces);
  }
  const auto model = ask.model ? ModelChoice::parse(*ask.model) : model_of(conversation);
  if (model) turn.choice = model->text();
  apply_to(turn, files, std::move(ask));
  check(turn, files);
  if (turn.scope.vaults.empty() && turn.scope.notes.empty()) {
    for (const auto& vault : workspace_.vaults()) turn.scope.vaults.push_back(vault->id());
  }
  check_ai_is_on(workspace_, turn);
  return {std::move(turn), std::move(files)};
}

void Turns::enqueue(const std::string& conversation, Ask ask) {
  settings_changed();  // So that an earlier change of provider does not clear this question.
  ask.question = prepare(conversation, ask).first.question;
  tasks_.enqueue(conversation, std::move(ask));
}

TurnRecord Turns::start(std::string_view conversation, Ask ask) {
  App& app = workspace_.app();
  Conversations& store = app.conversations();
  std::vector<Path> without_ai = app.folders_without_ai();
  const std::optional<Mode> mode = ask.mode;
  std::string details = plan_comparison(app, ask);
  auto [turn, files] = prepare(conversation, std::move(ask));
  turn.details = std::move(details);
  TurnSetting setting{
      .find_vault = [this](std::string_view id) { return vault_or_null(workspace_, id); },
      .model = turn.choice.empty() ? std::nullopt : std::optional(ModelChoice::parse(turn.choice)),
      .model_options = model_options(app.settings())};
  const Mode fallback = turn.replaces.empty() ? default_mode(app, setting.model) : turn.mode;
  setting.mode_is_chosen = settle_mode(store, turn, mode, fallback) || turn.mode == Mode::change;
  drop_idle_note(turn, files);

  const std::scoped_lock lock(mutex_);
  running_.remove_if([](const Running& running) { return running.log->is_over(); });
  if (running_.size() == kMaxRunning) {
    fail(Fault::limit, "{} answers are being written; wait for one, or stop it", kMaxRunning);
  }
  const auto log = std::make_shared<TurnLog>(store, std::move(turn), files);
  const TurnRecord& head = log->head();
  const auto steering = std::make_shared<Steering>(
      [log](std::string_view text) { log->add({"steer", json_text({{"text", text}})}); });
  setting.guidance = {.grants = tasks_.grants(head.conversation, vaults_of(head.scope)),
                      .approver = workspace_.cards().approver(),
                      .steering = steering,
                      .on_written = [this](std::string_view id) {
                        if (id.empty()) workspace_.settings_changed();  // No note was written.
                        if (vault_or_null(workspace_, id)) workspace_.notes_written(id);
                        workspace_.feed().post_conversations();  // The grants may have changed.
                      }};
  setting.on_ending = [this, &head](bool completed) { tasks_.ended(head.conversation, completed); };
  tasks_.started(head.conversation, head.id);
  std::string provider = provider_in(head.conversation);
  std::vector<std::string> vaults = vaults_of(head.scope);
  std::erase_if(vaults, [&](const std::string& id) { return !vault_or_null(workspace_, id); });
  running_.emplace_back(
      log, std::move(without_ai), std::move(provider), std::move(vaults), steering,
      std::jthread([this, log, files = std::move(files),
                    setting = std::move(setting)](const std::stop_token& stop) mutable {
        setting.monitor.stop = stop;
        run(*log, files, setting);
      }));
  return head;
}

void Turns::steer(std::string_view id, std::string_view text) {
  if (trim(text).empty()) fail(Fault::usage, "say what to add");
  if (text.size() > kMaxSteeringBytes) {
    fail(Fault::limit, "add at most {} to a running task", size_text(kMaxSteeringBytes));
  }
  const std::scoped_lock lock(mutex_);
  for (const Running& running : running_) {
    if (running.log->head().id == id && running.steering->add(trim(text))) return;
  }
  fail(Fault::conflict, "that task takes no more; send this as a new message");
}

void Turns::run(TurnLog& log, const TurnFiles& files, const TurnSetting& setting) {
  try {
    if (setting.model) warming_.was_asked(*setting.model, log.head().mode);
    run_saved_turn(workspace_.app(), log, files, setting);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the turn records its failure.
  }
  workspace_.feed().post_conversations();
}

std::shared_ptr<TurnLog> Turns::running_log(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  for (const Running& running : running_) {
    if (running.log->head().id == id) return running.log;
  }
  return nullptr;
}

void Turns::follow(std::string_view id, std::size_t after, const Listener& listener,
                   const std::stop_token& stop) {
  const std::shared_ptr<TurnLog> log = running_log(id);
  while (!stop.stop_requested()) {
    const auto news = log ? log->wait(after, stop)
                          : TurnLog::News::of(workspace_.app().conversations().events(id), after);
    after = news.skipped;
    for (const TurnEvent& event : news.events) listener(++after, event);
    if (!news.events.empty() && news.events.back().kind == "end") return;
    if (!log) pause_for(kLookAgainAfter, stop);
  }
}

bool Turns::settings_changed() {
  const bool all_off = !workspace_.ai();
  const std::vector<Path> without_ai = workspace_.app().folders_without_ai();
  const std::scoped_lock lock(mutex_);
  const std::string provider = provider_of(workspace_.chat_model());
  const bool is_another = std::exchange(provider_, provider) != provider;
  if (is_another) tasks_.clear_queue();
  for (Running& running : running_) {
    const auto is_new = [&](const Path& folder) {
      return !std::ranges::contains(running.without_ai, folder);
    };
    if (all_off || std::ranges::any_of(without_ai, is_new)) running.thread.request_stop();
    if (running.log->is_over()) continue;
    const TurnRecord& turn = running.log->head();
    const bool lost_a_vault = std::ranges::any_of(
        running.vaults, [&](const std::string& id) { return !vault_or_null(workspace_, id); });
    // A plain answer is let finish.
    if ((running.provider != provider_in(turn.conversation) || lost_a_vault) &&
        (turn.mode == Mode::change || !running.log->folded().calls.empty())) {
      tasks_.clear_queue(turn.conversation);
      running.thread.request_stop();
    }
  }
  return is_another;
}

void Turns::hold_model(const std::string& conversation, const std::string& choice) {
  if (!conversation.empty()) {
    const std::string before = provider_in(conversation);
    workspace_.app().conversations().change(conversation, {.choice = choice});
    if (provider_in(conversation) != before) {
      tasks_.clear_queue(conversation);
      tasks_.end_grants(conversation);
    }
  }
  settings_changed();
}

void Turns::vaults_changed(const std::string& conversation) {
  tasks_.clear_queue(conversation);
  tasks_.end_grants(conversation);
  stop(conversation);
}

bool Turns::stop(std::string_view id) {
  std::shared_ptr<TurnLog> stopped;
  {
    const std::scoped_lock lock(mutex_);
    for (Running& running : running_) {
      const TurnRecord& turn = running.log->head();
      if (turn.id != id && turn.conversation != id) continue;
      running.thread.request_stop();
      stopped = running.log;
    }
  }
  if (stopped) stopped->wait_until_over(kStopPatience);
  return stopped != nullptr;
}

}  // namespace ibid
