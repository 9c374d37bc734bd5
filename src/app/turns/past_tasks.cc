#include "app/turns/past_tasks.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "chat/commands.h"
#include "llm/wire.h"

namespace ibid {
namespace {

constexpr std::size_t kRecordedCalls = 12;
constexpr std::size_t kRecordedBytes = 140;

// A staged call has the state and the files that its review gave it, and the review is left out.
std::vector<Json> settled_calls(const TurnRecord& task) {
  std::vector<Json> calls;
  calls.reserve(task.calls.size());
  for (const TurnRecord::Call& call : task.calls)
    calls.push_back(parse_json(call.json, "a saved turn"));
  Json review;
  if (!calls.empty() && text_in(member(calls.back(), "card"), "kind") == "review") {
    review = std::move(calls.back());
    calls.pop_back();
  }
  const Json& parts = member(member(review, "card"), "parts");
  std::size_t part = 0;
  for (Json& call : calls) {
    if (call["state"] != "staged") continue;
    const std::string summary = text_in(call, "summary");
    call["state"] = "denied";
    call["result"] = review.is_null() ? "Not done: the task ended before its review."
                                      : "Not done: it was left out in the user's review.";
    for (const Json& change : member(review, "changes")) {
      if (text_in(change, "summary") != summary || part >= parts.size()) continue;
      call.update({{"state", "done"},
                   {"result", formatted("Done: {}.", summary)},
                   {"files", parts[part].at("files")},
                   {"changes", Json::array({change})}});
    }
    ++part;
  }
  return calls;
}

}  // namespace

std::string short_record(const TurnRecord& task) {
  std::string record;
  for (const std::string& added : task.steering) record += formatted("\n{}", added);
  std::vector<Json> calls = settled_calls(task);
  if (calls.empty()) return record;
  record += "\n\n(Tools that were called for this:";
  const std::size_t all = calls.size();
  if (all > kRecordedCalls) {
    std::ranges::stable_partition(calls, [](const Json& call) { return call.contains("changes"); });
    calls.resize(kRecordedCalls);
  }
  for (const Json& call : calls) {
    const std::string what = text_in(call, call.contains("summary") ? "summary" : "arguments");
    record += formatted("\n- {}, {}: {}", text_in(call, "tool"), text_in(call, "state"),
                        clip(collapse_spaces(what), kRecordedBytes));
    if (text_in(member(call, "card"), "kind") == "question") {
      record += formatted(" {}", clip(text_in(call, "result"), kRecordedBytes));
    }
  }
  if (all > calls.size()) record += formatted("\n- and {} more", all - calls.size());
  return record + ')';
}

std::vector<EarlierCall> calls_to_recall(const TurnRecord& task) {
  std::vector<EarlierCall> earlier;
  for (const Json& call : settled_calls(task)) {
    earlier.push_back({text_in(call, "tool"), text_in(call, "arguments"), text_in(call, "result"),
                       text_in(call, "effect") == "read" && !call.contains("card")});
  }
  return earlier;
}

bool was_interrupted(const TurnRecord& task) {
  return !task.calls.empty() && !task.model.empty() &&
         (task.state != TurnRecord::State::done ||
          parse_json(task.details, "a saved turn").contains("limit"));
}

bool came_to_nothing(const TurnRecord& turn) {
  return turn.state != TurnRecord::State::done && turn.calls.empty() && turn.steering.empty();
}

std::optional<std::string> moved_by(const TurnRecord& task, const NoteRef& note) {
  for (const Json& call : settled_calls(task)) {
    const Json& changes = member(call, "changes");
    if (changes.empty() || text_in(changes.front(), "vault") != note.vault) continue;
    for (const Json& file : member(call, "files")) {
      if (text_in(file, "path") != note.path) continue;
      if (file.contains("to") || text_in(file, "action") == "delete") return text_in(file, "to");
    }
  }
  return std::nullopt;
}

bool settle_mode(Conversations& store, TurnRecord& turn, std::optional<Mode> chosen,
                 Mode fallback) {
  if (parse_command(turn.question)) chosen = Mode::change;
  if (asks_to_continue(turn.question)) {
    std::vector<TurnRecord> before = store.turns(turn.conversation);
    before.erase(std::ranges::find(before, turn.replaces, &TurnRecord::id), before.end());
    std::erase_if(before, came_to_nothing);
    if (!before.empty() && was_interrupted(before.back())) {
      const TurnRecord& task = before.back();
      const auto first = std::ranges::find_if_not(before.rbegin(), before.rend(), asks_to_continue,
                                                  &TurnRecord::question);
      if (!chosen || (first != before.rend() && parse_command(first->question))) chosen = task.mode;
      turn.review = turn.review || task.review;
      turn.open = task.open;
      turn.selection = task.selection;
      turn.selected = task.selected;
    }
  }
  turn.mode = chosen.value_or(fallback);
  turn.review = turn.mode == Mode::change && (turn.review || asks_for_review(turn.question));
  return chosen.has_value();
}

}  // namespace ibid
