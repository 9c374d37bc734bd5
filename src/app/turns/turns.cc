#include "app/turns/turns.h"

#include <algorithm>

#include "app/turns/saved_turn.h"
#include "app/vaults/workspace.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxRunning = 32;
constexpr std::size_t kMaxChosenNotes = 200;
constexpr Millis kStopPatience{5000};
constexpr Millis kLookAgainAfter{150};

void apply_to(TurnRecord& turn, TurnFiles& files, Ask ask) {
  if (ask.question) turn.question = trim(*ask.question);
  turn.deeper = ask.deeper;
  if (ask.scope) turn.scope = std::move(*ask.scope);
  if (ask.attachments) files.attachments = std::move(*ask.attachments);
  if (ask.open) {
    turn.open = std::move(ask.open->note);
    turn.selection = trim(ask.open->selection);
    files.unsaved = std::move(ask.open->unsaved);
  }
  // A note that merely happens to be open is no part of the turn.
  if (turn.open && turn.scope.kind != Scope::Kind::file && turn.selection.empty() &&
      !std::ranges::contains(turn.scope.notes, *turn.open)) {
    turn.open.reset();
    files.unsaved.reset();
  }
  for (const TurnFiles::File& file : files.attachments) turn.attachments.push_back(file.name);
}

void check(const TurnRecord& turn, const TurnFiles& files) {
  check_question(turn.question);
  if (turn.scope.notes.size() > kMaxChosenNotes) {
    fail(Fault::limit, "choose at most {} notes, or ask about their folder", kMaxChosenNotes);
  }
  if (files.attachments.size() > kMaxAttachments) {
    fail(Fault::limit, "attach at most {} files", kMaxAttachments);
  }
  for (const TurnFiles::File& file : files.attachments) read_attachment(file);
}

std::shared_ptr<OpenVault> vault_or_null(Workspace& workspace, std::string_view id) {
  for (auto& vault : workspace.vaults()) {
    if (vault->id() == id) return std::move(vault);
  }
  return nullptr;
}

// AI may be off for one vault alone.
void check_ai_is_on(Workspace& workspace, const TurnRecord& turn) {
  std::vector<std::string> ids = turn.scope.vaults;
  for (const NoteRef& note : turn.scope.notes) ids.push_back(note.vault);
  if (turn.open) ids.push_back(turn.open->vault);
  for (const auto& vault : workspace.vaults()) {
    if (std::ranges::contains(ids, vault->id()) && !ai_is_on(vault->settings())) {
      fail(Fault::unavailable, "AI is turned off for {}", vault->root().native());
    }
  }
}

}  // namespace

Turns::Turns(Workspace& workspace) : workspace_(workspace), warming_(workspace.app().home()) {}

Turns::~Turns() {
  for (Running& running : running_) running.thread.request_stop();
}

void Turns::warm() {
  if (const auto model = workspace_.chat_model()) {
    warming_.warm(*model, model_options(workspace_.app().settings()));
  }
}

TurnRecord Turns::start(std::string_view conversation, Ask ask) {
  App& app = workspace_.app();
  std::vector<Path> without_ai = app.folders_without_ai();
  if (!workspace_.ai()) fail(Fault::unavailable, "AI is turned off; turn it on in the settings");
  Conversations& store = app.conversations();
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
    files = store.files(turn.replaces);
  }
  apply_to(turn, files, std::move(ask));
  check(turn, files);
  if (turn.scope.vaults.empty() && turn.scope.notes.empty()) {
    for (const auto& vault : workspace_.vaults()) turn.scope.vaults.push_back(vault->id());
  }
  check_ai_is_on(workspace_, turn);
  TurnSetting setting{
      .find_vault = [this](std::string_view id) { return vault_or_null(workspace_, id); },
      .model = workspace_.chat_model(),
      .model_options = model_options(app.settings())};

  const std::scoped_lock lock(mutex_);
  running_.remove_if([](const Running& running) { return running.log->is_over(); });
  if (running_.size() == kMaxRunning) {
    fail(Fault::limit, "{} answers are being written; wait for one, or stop it", kMaxRunning);
  }
  const auto log = std::make_shared<TurnLog>(store, std::move(turn), files);
  workspace_.feed().post_conversations();
  running_.emplace_back(
      log, std::move(without_ai),
      std::jthread([this, log, files = std::move(files),
                    setting = std::move(setting)](const std::stop_token& stop) mutable {
        setting.monitor.stop = stop;
        run(*log, files, setting);
      }));
  return log->head();
}

void Turns::run(TurnLog& log, const TurnFiles& files, const TurnSetting& setting) {
  try {
    if (setting.model) warming_.was_asked(*setting.model);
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

void Turns::settings_changed() {
  const bool all_off = !workspace_.ai();
  const std::vector<Path> without_ai = workspace_.app().folders_without_ai();
  const std::scoped_lock lock(mutex_);
  for (Running& running : running_) {
    const auto is_new = [&](const Path& folder) {
      return !std::ranges::contains(running.without_ai, folder);
    };
    if (all_off || std::ranges::any_of(without_ai, is_new)) running.thread.request_stop();
  }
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
