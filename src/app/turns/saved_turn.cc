#include "app/turns/saved_turn.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/turns/comparing.h"
#include "app/turns/finding.h"
#include "app/turns/images.h"
#include "app/turns/past_tasks.h"
#include "app/turns/saved_history.h"
#include "grounding/saved/passage_bounds.h"
#include "grounding/web_source.h"

namespace ibid {
namespace {

// A turn keeps the vaults that it started with, even if one is removed meanwhile.
class HeldVaults {
 public:
  explicit HeldVaults(const VaultFinder& find) : find_(find) {}

  std::shared_ptr<OpenVault> find(std::string_view id) {
    const auto [held, is_new] = vaults_.try_emplace(std::string(id));
    if (is_new) held->second = find_(id);
    return held->second;
  }

  std::string id_at(const std::string& root) const {
    for (const auto& [id, vault] : vaults_) {
      if (vault && vault->root() == root) return id;
    }
    return {};
  }

 private:
  const VaultFinder& find_;
  std::map<std::string, std::shared_ptr<OpenVault>> vaults_;
};

SourceRecord record_of(const Source& source, const HeldVaults& vaults) {
  const Span& span = source.span;
  const auto date = span.context().date;
  return {.number = source.number,
          .cited = source.cited,
          .vault = is_from_web(span) ? "" : span.vault,
          .vault_id = vaults.id_at(span.vault),
          .path = span.note->path,
          .hash = span.note->hash,
          .start = span.range.start,
          .end = span.range.end,
          .line = span.line(),
          .title = span.note->document.title,
          .headings = span.context().headings,
          .date = date ? formatted("{}", *date) : "",
          .quote = std::string(span.source()),
          .plain = span.readable(),
          .fragment = !stands_alone(span.note->document, span.range),
          .page = span.page().value_or(0),
          .conversation = span.note->conversation,
          .turn = span.note->turn,
          .url = is_from_web(span) ? span.note->path : ""};
}

std::vector<SourceRecord> records_of(std::span<const Source> sources, const HeldVaults& vaults) {
  std::vector<SourceRecord> records;
  for (const Source& source : sources) records.push_back(record_of(source, vaults));
  return records;
}

// Details name a vault by its folder, which may move later.
void add_vault_ids(Json& json, const HeldVaults& vaults) {
  if (!json.is_structured()) return;
  for (Json& member : json) add_vault_ids(member, vaults);
  if (json.contains("vault")) {
    if (std::string id = vaults.id_at(json["vault"]); !id.empty()) json["vault_id"] = std::move(id);
  }
}

void add_to(TurnLog& log, const Event& event, const HeldVaults& vaults) {
  const auto add = [&](const char* kind, const Json& data) { log.add({kind, json_text(data)}); };
  switch (event.kind) {
    case Event::Kind::status:
      return add("status", {{"text", event.text}, {"at", log.elapsed()}});
    case Event::Kind::notice:
      return add("notice", {{"text", event.text}});
    case Event::Kind::model:
      return add("model", {{"name", event.model->name()}, {"local", event.model->is_local()}});
    case Event::Kind::reasoning:
      return add("reasoning", {{"text", event.text}});
    case Event::Kind::text:
      return add("text", {{"text", event.text}});
    case Event::Kind::rethink:
      return add("rethink", Json::object());
    case Event::Kind::call:
      return add("call", *event.details);
    case Event::Kind::mode:
      return add("mode", {{"mode", event.text}});
    case Event::Kind::usage:
      if (event.usage.input_tokens == 0 && event.usage.output_tokens == 0) return;
      return add("usage", to_json(TokenCount{event.usage.input_tokens, event.usage.output_tokens,
                                             event.usage.dollars}));
    case Event::Kind::details: {
      if (event.details->contains("piece")) return add("piece", event.details->at("piece"));
      Json details = *event.details;
      add_vault_ids(details, vaults);
      return add("details", details);
    }
    case Event::Kind::sources:
      Json list = Json::array();
      for (const Source& source : event.sources) list.push_back(to_json(record_of(source, vaults)));
      return add("sources", {{"sources", std::move(list)}});
  }
}

// The first vault is that of what the user points at, and the screen holds only what a model may
// know of.
void add_screen(Assistance& assistance, const TurnRecord& turn, const Reach& reach,
                const VaultFinder& find_vault) {
  const std::vector<NoteRef>& selected = turn.selected.empty() ? turn.scope.notes : turn.selected;
  std::vector<std::string> ids = turn.scope.vaults;
  for (const NoteRef& note : turn.scope.notes) ids.push_back(note.vault);
  const auto put_first = [&](const std::string& id) {
    std::ranges::stable_partition(ids, [&](const std::string& one) { return one == id; });
  };
  if (turn.open) put_first(turn.open->vault);
  if (!selected.empty() && turn.selection.empty()) put_first(selected.front().vault);
  for (const std::string& id : ids) {
    const auto vault = find_vault(id);
    std::error_code missing;
    if (vault && is_directory(vault->root(), missing) &&
        !std::ranges::contains(assistance.vaults, vault)) {
      assistance.vaults.push_back(vault);
    }
  }
  if (assistance.vaults.empty()) return;
  OpenVault& first = *assistance.vaults.front();
  const auto is_visible = [&](const NoteRef& note) {
    return note.vault == first.id() &&
           standing_of(first, note.path, reach.off_limits) == Standing::readable;
  };
  Screen& screen = assistance.screen;
  for (const NoteRef& note : selected) {
    if (is_visible(note)) screen.notes.push_back(note.path);
  }
  if (!turn.open || !is_visible(*turn.open)) return;
  screen.open_note = turn.open->path;
  screen.selection = turn.selection;
  for (const Pinned& pinned : reach.pinned) {
    if (pinned.is_open && pinned.selection) {
      screen.selection = pinned.note->document.slice(*pinned.selection);
    }
  }
}

// Before the log ends, since nothing may be added to it afterwards.
void close_steering(TurnLog& log, const TurnSetting& setting) {
  if (!setting.guidance.steering) return;
  for (const std::string& text : setting.guidance.steering->close()) {
    log.add({"notice", json_text({{"text", "The task ended before this was read: " + text}})});
  }
}

Answer answer_logged(App& app, TurnLog& log, const TurnFiles& files, const TurnSetting& setting,
                     std::vector<SourceRecord>& sources) {
  const TurnRecord& turn = log.head();
  HeldVaults vaults(setting.find_vault);
  const VaultFinder find_vault = [&](std::string_view id) { return vaults.find(id); };
  const EventSink on_event = [&](const Event& event) {
    add_to(log, event, vaults);
    if (setting.on_event) setting.on_event(event);
  };
  const OffLimits off_limits(app, setting.model, setting.monitor.stop);
  const Json card = card_before(app.conversations(), turn.id);
  Reach reach = reach_of(turn, without_images(files), find_vault, off_limits, on_event);
  reach.conversation = turn.conversation;
  reach.card = &card;
  reach.images = images_in(files);
  reach.compared = compared_in(turn);
  SavedHistory saved = saved_history(app, turn, find_vault, off_limits, on_event, setting.monitor);
  Assistance assistance{.mode = turn.mode,
                        .mode_is_chosen = setting.mode_is_chosen,
                        .review = turn.review,
                        .folder = turn.scope.folder,
                        .chosen = turn.scope.notes,
                        .task = turn.id,
                        .earlier = std::move(saved.calls),
                        .guidance = setting.guidance};
  add_screen(assistance, turn, reach, find_vault);
  Answer answer = ask(app, saved.history, saved.question, reach, assistance, setting.model,
                      setting.model_options, on_event, setting.monitor);
  sources = records_of(answer.sources, vaults);
  return answer;
}

}  // namespace

Answer run_saved_turn(App& app, TurnLog& log, const TurnFiles& files, const TurnSetting& setting) {
  Answer answer;
  std::vector<SourceRecord> sources;
  try {
    answer = answer_logged(app, log, files, setting, sources);
  } catch (const std::exception& error) {
    close_steering(log, setting);
    if (setting.on_ending) setting.on_ending(false);
    TurnRecord turn = log.folded();
    const bool stopped = setting.monitor.stop.stop_requested();
    cut_off(turn, stopped ? TurnRecord::State::stopped : TurnRecord::State::failed);
    if (!stopped) turn.error = error.what();
    log.end(std::move(turn));
    throw;
  }
  close_steering(log, setting);
  TurnRecord turn = log.folded();
  turn.state = TurnRecord::State::done;
  // A stop that came too late for the answer still holds the queue.
  const bool completed = !was_interrupted(turn) && !setting.monitor.stop.stop_requested();
  if (setting.on_ending) setting.on_ending(completed);
  // A report of what was done is no answer from the notes.
  const bool only_reports = answer.status == AnswerStatus::unverified && answer.cautions.empty();
  if (!only_reports) turn.status = name_of(answer.status);
  turn.cautions = answer.cautions;
  turn.sources = std::move(sources);
  const std::size_t told = turn.notices.size();
  turn = log.end(std::move(turn));
  if (setting.on_event && turn.notices.size() > told) {
    setting.on_event({Event::Kind::notice, turn.notices.back()});
  }
  return answer;
}

}  // namespace ibid
