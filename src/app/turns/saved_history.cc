#include "app/turns/saved_history.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/keeping/checks.h"
#include "app/privacy/local_only.h"
#include "app/turns/past_tasks.h"
#include "app/vaults/writing.h"
#include "base/hash.h"
#include "base/text.h"
#include "chat/commands.h"
#include "vault/history.h"
#include "vault/local_mark.h"
#include "vault/paths.h"

namespace ibid {
namespace {

using Tasks = std::map<std::string, TurnRecord>;  // By id.

// What has become of the notes that earlier turns read.
class Standings {
 public:
  Standings(App& app, const VaultFinder& find_vault, const OffLimits& off_limits,
            const Tasks& tasks)
      : app_(app), find_vault_(find_vault), off_limits_(off_limits), tasks_(tasks) {}

  // Looks for the notes that are gone, in one pass over each vault.
  void follow_renames(std::span<const PastTurn> turns, const Monitor& monitor) {
    struct Lost {
      std::vector<std::string> turns;  // One for each citation.
      std::vector<Citation> citations;
    };
    std::map<std::string, Lost> by_vault;
    for (const PastTurn& turn : turns) {
      const auto is_gone = [&](const NoteRef& note) { return in_place(note) == Standing::gone; };
      if (std::ranges::none_of(turn.read, is_gone)) continue;
      for (const SourceRecord& source : app_.conversations().turn(turn.id).sources) {
        if (source.vault_id.empty() || !is_gone({source.vault_id, source.path})) continue;
        Lost& lost = by_vault[source.vault_id];
        lost.turns.push_back(turn.id);
        lost.citations.push_back(citation_of(source, std::string(kOwnVault)));
      }
    }
    for (const auto& [id, lost] : by_vault) {
      const auto vault = find_vault_(id);
      std::error_code missing;
      if (!vault || !is_directory(vault->root(), missing)) continue;
      const std::vector<Verdict> verdicts = Judges(app_, *vault, monitor).judge(lost.citations);
      for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const auto& now = verdicts[i].now;
        // What is only similar may be a namesake of a note that is now ignored.
        const bool whole = now && verdicts[i].state == CheckState::moved;
        Standing& worst = followed_[{lost.turns[i], {id, lost.citations[i].source.path}}];
        worst = std::max(worst, whole ? in_place({id, now->note->path}) : Standing::gone);
      }
    }
  }

  Standing of(const PastTurn& turn, const NoteRef& note) {
    const auto followed = followed_.find({turn.id, note});
    return followed != followed_.end() ? followed->second : in_place(note);
  }

 private:
  Standing in_place(const NoteRef& note) {
    const auto [known, is_new] = in_place_.try_emplace(note);
    if (is_new) known->second = look_up(note);
    return known->second;
  }

  // What this conversation moved, deleted, or made and undid has not gone to an ignored folder.
  Standing look_up(const NoteRef& note, std::size_t moves = 0) const {
    const auto vault = find_vault_(note.vault);
    if (!vault) return Standing::gone;
    const Standing standing = standing_of(*vault, note.path, off_limits_);
    if (standing != Standing::gone || moves > tasks_.size()) return standing;
    for (const auto& [id, task] : tasks_) {
      for (const Change& change : list_changes(writable(app_.home(), *vault), id)) {
        if (change.undone && std::ranges::contains(change.paths, note.path) &&
            !moved_by(task, note)) {
          return Standing::readable;
        }
      }
      if (const auto to = moved_by(task, note)) {
        return to->empty() ? Standing::readable : look_up({note.vault, *to}, moves + 1);
      }
    }
    return standing;
  }

  App& app_;
  const VaultFinder& find_vault_;
  const OffLimits& off_limits_;
  const Tasks& tasks_;
  std::map<NoteRef, Standing> in_place_;
  std::map<std::pair<std::string, NoteRef>, Standing> followed_;  // By turn.
};

// Removes the turns that a prompt must not hold, and returns the barred notes that they read.
std::vector<NoteRef> withhold(std::vector<PastTurn>& turns, Standings& standings) {
  std::vector<NoteRef> barred;
  std::vector<PastTurn> kept;
  for (PastTurn& turn : turns) {
    bool safe = turn.card_subject || std::ranges::all_of(barred, [&](const NoteRef& note) {
                  return std::ranges::contains(turn.withheld, note);
                });
    for (const NoteRef& note : turn.read) {
      const Standing standing = standings.of(turn, note);
      if (standing == Standing::barred && !std::ranges::contains(barred, note)) {
        barred.push_back(note);
      }
      safe = safe && standing == Standing::readable;
    }
    if (safe) kept.push_back(std::move(turn));
  }
  turns = std::move(kept);
  return barred;
}

// An agent reads unseen; and a list of tags, people or types does not say which notes it is from.
// A remote model's tools have kept to the limits of their time.
bool may_have_read_anything(const TurnRecord& turn) {
  constexpr std::array<std::string_view, 4> kTraced = {"search_vault", "read_note", "find_text",
                                                       "calculate"};
  const auto is_untraced = [&](const TurnRecord::Call& made) {
    const Json call = parse_json(made.json, "a saved turn");
    return call.value("effect", "") == "read" && !call.contains("card") &&
           !std::ranges::contains(kTraced, call.value("tool", ""));
  };
  return parse_json(turn.details, "a saved turn").contains("agent") ||
         (turn.model_is_local && std::ranges::any_of(turn.calls, is_untraced));
}

// What a turn read in a local-only folder outlasts that folder.
bool keeps_or_kept_local(OpenVault& vault, const OffLimits& off_limits) {
  return off_limits.keeps_local(vault) ||
         std::ranges::any_of(local_only_places(vault.app()), [&](const Path& place) {
           return lies_within(place, vault.root()) &&
                  off_limits.covers(vault, place.lexically_relative(vault.root()).native());
         });
}

// Where something is local-only, a turn also counts as having read what only the turns before it
// did, since those may be deleted by now. Returns whether anything is.
bool add_hidden_reading(std::vector<PastTurn>& turns, Conversations& store, App& app,
                        const VaultFinder& find_vault, const OffLimits& off_limits) {
  std::vector<std::string> closed;
  for (const VaultRecord& record : app.store().vaults()) {
    const auto vault = find_vault(record.id);
    if (vault && keeps_or_kept_local(*vault, off_limits)) closed.push_back(record.id);
  }
  if (closed.empty()) return false;
  for (PastTurn& turn : turns) {
    if (turn.card_subject) continue;
    for (NoteRef& note : store.notes_behind(turn.id)) {
      const auto vault = find_vault(note.vault);
      if (vault && off_limits.covers(*vault, note.path)) turn.read.push_back(std::move(note));
    }
    if (may_have_read_anything(store.turn(turn.id))) {
      // No note has that path, so it is barred.
      for (const std::string& vault : closed)
        turn.read.push_back({vault, std::string(kLocalOnlyMark)});
    }
  }
  return true;
}

bool drew_on_web(const TurnRecord& turn) {
  return std::ranges::any_of(turn.sources,
                             [](const SourceRecord& one) { return !one.url.empty(); });
}

// Takes the interrupted task's turns out of the history.
void resume(SavedHistory& saved, std::vector<PastTurn>& turns, const Tasks& tasks) {
  std::string added;
  while (asks_to_continue(saved.question) && !turns.empty()) {
    const auto task = tasks.find(turns.back().id);
    if (task == tasks.end() || !was_interrupted(task->second)) break;
    saved.question = task->second.question;
    saved.calls.insert_range(saved.calls.begin(), calls_to_recall(task->second));
    if (!task->second.steering.empty()) added.insert(0, '\n' + join(task->second.steering, "\n"));
    turns.pop_back();
  }
  saved.question += added;
}

}  // namespace

Standing standing_of(OpenVault& vault, std::string_view path, const OffLimits& off_limits) {
  if (off_limits.covers(vault, path)) return Standing::barred;
  try {
    std::error_code missing;
    return exists(checked_path(vault.root(), path), missing) ? Standing::readable : Standing::gone;
  } catch (const Error& error) {
    return error.fault() == Fault::not_found ? Standing::gone : Standing::barred;
  }
}

SavedHistory saved_history(App& app, const TurnRecord& turn, const VaultFinder& find_vault,
                           const OffLimits& off_limits, const EventSink& on_event,
                           const Monitor& monitor) {
  Conversations& store = app.conversations();
  std::vector<PastTurn> turns = store.turns_before(turn.id);
  const std::size_t all = turns.size();
  Tasks tasks;
  for (const PastTurn& past : turns) {
    if (past.is_task) tasks.emplace(past.id, store.turn(past.id));
  }
  const std::string last = turns.empty() ? "" : turns.back().id;
  Standings standings(app, find_vault, off_limits, tasks);
  standings.follow_renames(turns, monitor);
  const bool keeps_local =
      !turns.empty() && add_hidden_reading(turns, store, app, find_vault, off_limits);
  store.set_withheld(turn.id, withhold(turns, standings));
  if (turns.size() < all) {
    on_event({Event::Kind::notice, formatted("This answer does without {} that drew on notes {}.",
                                             count_of(all - turns.size(), "earlier turn"),
                                             keeps_local ? "that are local-only, ignored or gone"
                                                         : "now ignored, gone or closed to AI")});
  }

  SavedHistory saved{.question = turn.question};
  if (!turns.empty() && turns.back().id == last) resume(saved, turns, tasks);
  History& history = saved.history;
  // The nth tells which the first n turns are, so a deletion or a rerun outdates a summary.
  std::vector<std::string> digests = {""};
  for (PastTurn& past : turns) {
    history.asked.push_back(past.card_subject.value_or(past.question));
    if (past.card_subject) continue;
    digests.push_back(content_hash(digests.back() + past.id));
    if (past.is_task) past.question += short_record(tasks.at(past.id));
    // An agent has tools that ask nobody, so it is not told what the web said.
    if (past.is_task && turn.choice.starts_with("agent:") && drew_on_web(tasks.at(past.id))) {
      past.answer = "(An answer from web results, which is left out.)";
    }
    if (past.answer.empty()) past.answer = "(No answer.)";
    history.exchanges.push_back({std::move(past.question), std::move(past.answer)});
  }
  for (SummaryRecord& summary : store.summaries(turn.conversation)) {
    if (summary.turns < history.exchanges.size() && digests[summary.turns] == summary.digest) {
      history.summary = {summary.turns, std::move(summary.text)};
      break;
    }
  }
  history.keep_summary = [&store, conversation = turn.conversation,
                          digests = std::move(digests)](const Summary& summary) {
    store.add_summary(conversation, {summary.exchanges, digests[summary.exchanges], summary.text});
  };
  return saved;
}

}  // namespace ibid
