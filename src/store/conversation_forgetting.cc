// Taking one note out of every saved conversation.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "store/conversations.h"

namespace ibid {
namespace {

constexpr std::string_view kErased = "(Erased with a note that was purged.)";

// Which result told what of the note is not known, so none is kept.
Json bare_call(const std::string& text) {
  Json call = parse_json(text, "a saved turn");
  for (const char* name : {"card", "files", "summary"}) call.erase(name);
  call["arguments"] = "{}";
  call["result"] = kErased;
  if (call.contains("changes")) {
    for (Json& change : call["changes"]) change["summary"] = kErased;
  }
  return call;
}

void erase_from(TurnRecord& turn, const NoteRef& note) {
  const Json details = parse_json(turn.details, "a saved turn");
  const Json used = details.value("tool_notes", Json::array());
  const bool by_tools = std::ranges::any_of(
      used, [&](const Json& one) { return NoteRef{one.at("vault_id"), one.at("path")} == note; });
  bool tells_of_it = by_tools || turn.status != "grounded";
  for (SourceRecord& source : turn.sources) {
    // An earlier answer may have been drawn from it.
    if (NoteRef{source.vault_id, source.path} != note && source.turn.empty()) continue;
    tells_of_it = tells_of_it || source.cited;
    source.quote = source.plain = source.title = "";
    source.headings.clear();
  }
  if (tells_of_it) {
    turn.text = kErased;
    turn.cautions.clear();
  }
  if (turn.open == note) turn.selection.clear();
  for (TurnRecord::Call& call : turn.calls) {
    Json json = bare_call(call.json);
    if (tells_of_it) json["at"] = 0;
    call.json = json_text(json);
  }
  turn.reasoning.clear();
  turn.details = json_text({{"tool_notes", used}});
}

}  // namespace

std::size_t Conversations::forget_note(const NoteRef& note) {
  const auto lock = enter();
  Transaction transaction(database_, Transaction::Mode::write);
  std::vector<TurnRecord> turns;
  // A diff also shows the user lines of notes that the model never read.
  Statement rows = database_.prepare(
      R"(SELECT record FROM records WHERE turn IN (
           SELECT turn FROM turn_notes WHERE vault = ?1 AND path = ?2 AND role != 'withheld')
         OR (turn IN tasks AND instr(record, ?1) AND EXISTS (
           SELECT 1 FROM json_tree(record, '$.calls') WHERE key = 'path' AND atom = ?2)))");
  for (rows.with(note.vault, note.path); rows.next();) {
    fold_event(turns.emplace_back(), {"end", std::string(rows.text(0))});
  }
  for (TurnRecord& turn : turns) {
    erase_from(turn, note);
    database_.prepare("UPDATE records SET record = ? WHERE turn = ?")
        .run(json_text(to_json(turn)), turn.id);
    database_.prepare("UPDATE turns SET folded_words = ?, answer = ? WHERE id = ?")
        .run(fold(formatted("{}\n{}", turn.question, turn.text)), turn.text, turn.id);
    for (const char* table : {"log", "cards", "cited_answers"}) {
      database_.prepare(formatted("DELETE FROM {} WHERE turn = ?", table)).run(turn.id);
    }
    database_.prepare("DELETE FROM summaries WHERE conversation = ?").run(turn.conversation);
    database_.prepare("UPDATE conversations SET updated = updated + 1 WHERE id = ?")
        .run(turn.conversation);
  }
  transaction.commit();
  // Earlier states of the rows linger in free pages and in the write-ahead log.
  if (!turns.empty()) database_.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  return turns.size();
}

}  // namespace ibid
