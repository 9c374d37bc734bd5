// The turns of saved conversations, and their logs.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ratio>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/conversations.h"

namespace ibid {
namespace {

constexpr std::string_view kSelectInOrder =
    R"(SELECT id, record, state = 'running' FROM turns JOIN records ON turn = id
       WHERE conversation = ? AND deleted = 0 ORDER BY position, started)";

Statement select_turn(Database& database, std::string_view id) {
  Statement row = database.prepare(
      "SELECT id, record, state = 'running' FROM turns JOIN records ON turn = id WHERE id = ?");
  if (!row.with(id).next()) fail(Fault::not_found, "there is no such turn");
  return row;
}

std::string title_from(std::string_view question) {
  constexpr std::size_t kLongest = 80;
  std::string title = collapse_spaces(question);
  if (title.size() <= kLongest) return title;
  const std::size_t space = title.rfind(' ', kLongest);
  const bool between_words = space != std::string::npos && space > kLongest / 2;
  return formatted("{}…", clip(title, between_words ? space : kLongest));
}

void add_lines(Database& database, std::string_view turn, std::span<const TurnEvent> events) {
  if (events.empty()) return;
  std::string lines;
  for (const TurnEvent& event : events) {
    lines.append(event.kind).append(" ").append(event.data).append("\n");
  }
  database.prepare("INSERT INTO log VALUES (?, ?, ?)").run(turn, epoch_millis(), lines);
}

void add_note(Database& database, std::string_view turn, std::string_view role,
              const NoteRef& note) {
  database.prepare("INSERT OR IGNORE INTO turn_notes VALUES (?, ?, ?, ?)")
      .run(turn, role, note.vault, note.path);
}

void add_file(Database& database, std::string_view turn, std::string_view role,
              std::string_view name, std::string_view bytes) {
  const std::string hash = content_hash(bytes);
  database.prepare("INSERT OR IGNORE INTO files VALUES (?, CAST(? AS BLOB))").run(hash, bytes);
  database.prepare("INSERT INTO turn_files VALUES (?, ?, ?, ?)").run(turn, role, name, hash);
}

// After the last turn, or in the place of the one that it replaces.
std::int64_t make_room(Database& database, const TurnRecord& turn) {
  if (turn.replaces.empty()) {
    Statement last = database.prepare("SELECT max(position) FROM turns WHERE conversation = ?");
    last.with(turn.conversation).next();
    return last.integer(0) + 1;
  }
  Statement old = database.prepare("SELECT position FROM turns WHERE id = ? AND conversation = ?");
  if (!old.with(turn.replaces, turn.conversation).next()) {
    fail(Fault::not_found, "the turn to rerun is not in this conversation");
  }
  const std::int64_t position = old.integer(0);
  database
      .prepare(R"(UPDATE turns SET deleted = ?, replaced_by = ?
                  WHERE conversation = ? AND deleted = 0 AND position = ?)")
      .run(turn.started, turn.id, turn.conversation, position);
  return position;
}

// One that cites an earlier answer is not, so that no chain of answers leads away from the notes.
// Nor is one that read an attached file, which belongs to its conversation alone.
bool is_worth_searching(const TurnRecord& turn) {
  return turn.state == TurnRecord::State::done && turn.status == "grounded" &&
         turn.mode != Mode::change && !turn.model.empty() &&
         std::ranges::any_of(turn.sources, &SourceRecord::cited) &&
         std::ranges::all_of(turn.sources, [](const SourceRecord& source) {
           return source.turn.empty() ? !source.vault_id.empty() : !source.cited;
         });
}

}  // namespace

std::unique_lock<std::mutex> Conversations::enter() {
  std::unique_lock lock(mutex_);
  std::vector<std::string> abandoned;
  for (Statement rows = database_.prepare("SELECT id FROM turns WHERE state = 'running'");
       rows.next();) {
    if (FileLock::try_take(lock_file(rows.text(0)), FileLock::Mode::shared)) {
      abandoned.emplace_back(rows.text(0));
    }
  }
  for (const std::string& id : abandoned) end_abandoned(id);
  return lock;
}

void Conversations::end_abandoned(std::string_view id) {
  Transaction transaction(database_, Transaction::Mode::write);
  // It may have ended since it was looked at.
  TurnRecord turn = folded_turn(select_turn(database_, id));
  if (turn.state == TurnRecord::State::running) {
    cut_off(turn, TurnRecord::State::stopped);
    write_end(turn, read_log(id));
  }
  transaction.commit();
  remove_lock_file(id);
}

void Conversations::remove_lock_file(std::string_view turn) const {
  std::error_code ignored;
  std::filesystem::remove(lock_file(turn), ignored);
}

std::vector<TurnEvent> Conversations::read_log(std::string_view turn) {
  std::vector<TurnEvent> events;
  Statement rows = database_.prepare("SELECT lines FROM log WHERE turn = ? ORDER BY rowid");
  for (rows.with(turn); rows.next();) {
    for (const std::string_view line : split(trim(rows.text(0)), '\n')) {
      const std::size_t space = line.find(' ');
      events.push_back({std::string(line.substr(0, space)), std::string(line.substr(space + 1))});
    }
  }
  return events;
}

TurnRecord Conversations::folded_turn(const Statement& row) {
  TurnRecord turn;
  fold_event(turn, {"end", std::string(row.text(1))});
  if (turn.state != TurnRecord::State::running) return turn;
  for (const TurnEvent& event : read_log(turn.id)) fold_event(turn, event);
  Statement last = database_.prepare("SELECT max(saved) FROM log WHERE turn = ?");
  last.with(turn.id).next();
  turn.milliseconds = std::max<std::int64_t>(last.integer(0) - turn.started, 0);
  return turn;
}

TurnRecord Conversations::turn(std::string_view id) {
  const auto lock = enter();
  return folded_turn(select_turn(database_, id));
}

std::vector<TurnRecord> Conversations::turns(std::string_view conversation) {
  const auto lock = enter();
  std::vector<TurnRecord> all;
  Statement rows = database_.prepare(kSelectInOrder);
  for (rows.with(conversation); rows.next();) all.push_back(folded_turn(rows));
  return all;
}

std::string Conversations::turns_json(std::string_view conversation) {
  const auto lock = enter();
  std::string text = "[";
  Statement rows = database_.prepare(kSelectInOrder);
  for (rows.with(conversation); rows.next();) {
    if (text.size() > 1) text += ',';
    if (rows.integer(2) == 0) {
      text += rows.text(1);
    } else {
      text += json_text(to_json(folded_turn(rows)));
    }
  }
  text += ']';
  return text;
}

std::vector<TurnEvent> Conversations::events(std::string_view turn) {
  const auto lock = enter();
  const Statement row = select_turn(database_, turn);
  std::vector<TurnEvent> all = read_log(turn);
  if (row.integer(2) == 0) all.push_back({"end", std::string(row.text(1))});
  return all;
}

TurnFiles Conversations::files(std::string_view turn) {
  const auto lock = enter();
  TurnFiles files;
  Statement rows = database_.prepare(R"(SELECT name, bytes FROM turn_files t JOIN files USING (hash)
                                        WHERE turn = ? AND role = 'attached' ORDER BY t.rowid)");
  for (rows.with(turn); rows.next();) {
    files.attachments.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  }
  return files;
}

void Conversations::set_turn_deleted(std::string_view id, bool deleted) {
  const auto lock = enter();
  select_turn(database_, id);
  database_.prepare("UPDATE turns SET deleted = ?, replaced_by = '' WHERE id = ?")
      .run(deleted ? epoch_millis() : 0, id);
  // By this, other windows know that the turns have changed.
  database_
      .prepare(R"(UPDATE conversations SET updated = ?
                  WHERE id = (SELECT conversation FROM turns WHERE id = ?))")
      .run(epoch_millis(), id);
}

FileLock Conversations::begin_turn(TurnRecord& turn, const TurnFiles& files) {
  const auto lock = enter();
  Transaction transaction(database_, Transaction::Mode::write);
  if (read_conversation(turn.conversation, false).running) {
    fail(Fault::conflict, "an answer is still being written here; wait for it, or stop it");
  }
  turn.id = new_id();
  turn.started = epoch_millis();
  const std::int64_t position = make_room(database_, turn);
  database_
      .prepare(R"(INSERT INTO turns (id, conversation, position, started, state, question,
                                     folded_words) VALUES (?, ?, ?, ?, 'running', ?, ?))")
      .run(turn.id, turn.conversation, position, turn.started, turn.question, fold(turn.question));
  database_.prepare("INSERT INTO records VALUES (?, ?)").run(turn.id, json_text(to_json(turn)));
  for (const TurnFiles::File& file : files.attachments) {
    add_file(database_, turn.id, "attached", file.name, file.bytes);
  }
  database_
      .prepare(R"(UPDATE conversations SET title = iif(title = '', ?, title), updated = ?,
                    scope = iif(? = '', ?, scope) WHERE id = ?)")
      .run(title_from(turn.question), turn.started, turn.replaces, json_text(to_json(turn.scope)),
           turn.conversation);
  FileLock alive = FileLock::take(lock_file(turn.id), {});
  transaction.commit();
  return alive;
}

void Conversations::append(std::string_view turn, std::span<const TurnEvent> events) {
  const std::scoped_lock lock(mutex_);
  add_lines(database_, turn, events);
}

void Conversations::write_lookups(const TurnRecord& turn) {
  for (const SourceRecord& source : turn.sources) {
    if (!source.vault_id.empty()) {
      add_note(database_, turn.id, "read", {source.vault_id, source.path});
    } else if (!source.turn.empty()) {
      // A copy, which outlives the earlier answer.
      for (const NoteRef& note : read_notes_behind(source.turn)) {
        add_note(database_, turn.id, "inherited", note);
      }
    }
  }
  if (turn.open) add_note(database_, turn.id, "read", *turn.open);
  const Json details = parse_json(turn.details, "a saved turn");
  for (const Json& note : details.value("tool_notes", Json::array())) {
    add_note(database_, turn.id, "read", {note.at("vault_id"), note.at("path")});
  }
  if (!turn.calls.empty() || !turn.steering.empty()) {
    database_.prepare("INSERT OR IGNORE INTO tasks VALUES (?)").run(turn.id);
  }
  if (details.contains("card")) {
    database_.prepare("INSERT OR REPLACE INTO cards VALUES (?, ?)")
        .run(turn.id, details["card"].value("subject", ""));
  } else if (is_worth_searching(turn) && !details.contains("briefings")) {
    database_.prepare("INSERT OR REPLACE INTO cited_answers VALUES (?, ?)")
        .run(turn.id, fold(turn.text));
  }
}

TurnEvent Conversations::write_end(const TurnRecord& turn, std::span<const TurnEvent> log) {
  database_.prepare("DELETE FROM log WHERE turn = ?").run(turn.id);
  add_lines(database_, turn.id, log);
  TurnEvent end = end_event(turn);
  const TokenCount usage = turn.usage.value_or(TokenCount());
  database_.prepare("UPDATE records SET record = ? WHERE turn = ?").run(end.data, turn.id);
  database_
      .prepare(R"(UPDATE turns SET state = ?, model = ?, input_tokens = ?, output_tokens = ?,
                    remote = ?, nanodollars = ?, folded_words = ?, answer = ? WHERE id = ?)")
      .run(name_of(turn.state), turn.model, usage.input, usage.output, turn.remote ? 1 : 0,
           usage.dollars ? std::llround(*usage.dollars * std::nano::den) : -1,
           fold(formatted("{}\n{}", turn.question, turn.text)), turn.text, turn.id);
  write_lookups(turn);
  if (turn.state != TurnRecord::State::done) {
    database_
        .prepare(R"(UPDATE turns SET deleted = 0, replaced_by = '' WHERE conversation = ?
                      AND replaced_by = ? AND (state = 'done' OR length(answer) > length(?)))")
        .run(turn.conversation, turn.id, turn.text);
  }
  return end;
}

TurnEvent Conversations::end_turn(const TurnRecord& turn, std::span<const TurnEvent> log) {
  const std::scoped_lock lock(mutex_);
  Transaction transaction(database_, Transaction::Mode::write);
  TurnEvent end = write_end(turn, log);
  transaction.commit();
  remove_lock_file(turn.id);
  return end;
}

void Conversations::revise_turn(const TurnRecord& turn) {
  const auto lock = enter();
  Transaction transaction(database_, Transaction::Mode::write);
  database_.prepare("DELETE FROM cited_answers WHERE turn = ?").run(turn.id);
  database_.prepare("DELETE FROM summaries WHERE conversation = ?").run(turn.conversation);
  database_.prepare("UPDATE conversations SET updated = max(updated + 1, ?) WHERE id = ?")
      .run(epoch_millis(), turn.conversation);
  TurnRecord again = turn;
  --again.events;  // Its `end` is counted anew.
  write_end(again, read_log(turn.id));
  transaction.commit();
}

std::vector<PastTurn> Conversations::turns_before(std::string_view turn) {
  const auto lock = enter();
  Statement rows = database_.prepare(
      R"(SELECT t.id, t.question, t.answer, c.turn IS NOT NULL, c.subject, t.id IN tasks
         FROM turns this JOIN turns t USING (conversation) LEFT JOIN cards c ON c.turn = t.id
         WHERE this.id = ? AND t.deleted = 0 AND t.position < this.position
           AND (t.state = 'done' OR t.id IN tasks)
         ORDER BY t.position, t.started)");
  Statement notes = database_.prepare("SELECT role, vault, path FROM turn_notes WHERE turn = ?");
  std::vector<PastTurn> all;
  for (rows.with(turn); rows.next();) {
    PastTurn& past = all.emplace_back(std::string(rows.text(0)), std::string(rows.text(1)),
                                      std::string(rows.text(2)));
    past.is_task = rows.integer(5) != 0;
    if (rows.integer(3) != 0) {
      past.card_subject = rows.text(4);
      continue;
    }
    for (notes.with(past.id); notes.next();) {
      (notes.text(0) == "withheld" ? past.withheld : past.read)
          .push_back({std::string(notes.text(1)), std::string(notes.text(2))});
    }
  }
  return all;
}

// A scan takes milliseconds for ten thousand answers, and leaves no index to be kept in step.
std::vector<std::string> Conversations::cited_answers(const AnswerSearch& search) {
  const auto lock = enter();
  std::vector<std::pair<std::size_t, std::int64_t>> matches;
  for (Statement rows = database_.prepare("SELECT rowid, folded FROM cited_answers");
       rows.next();) {
    const std::string_view text = rows.text(1);
    const std::size_t count = std::ranges::count_if(
        search.words, [&](const std::string& word) { return text.contains(word); });
    if (count >= search.least) matches.emplace_back(count, rows.integer(0));
  }
  std::ranges::sort(matches, std::greater());
  Statement live = database_.prepare(
      R"(SELECT t.id FROM cited_answers a JOIN turns t ON t.id = a.turn
           JOIN conversations c ON c.id = t.conversation
         WHERE a.rowid = ? AND t.deleted = 0 AND c.deleted = 0 AND c.id != ? AND NOT EXISTS (
           SELECT 1 FROM turn_notes WHERE turn = t.id AND role != 'withheld'
             AND vault NOT IN (SELECT value FROM json_each(?))))");
  const std::string vaults = json_text(search.vaults);
  std::vector<std::string> found;
  for (const auto& [count, row] : matches) {
    if (found.size() == search.limit) break;
    if (live.with(row, search.except, vaults).next()) found.emplace_back(live.text(0));
  }
  return found;
}

std::vector<NoteRef> Conversations::read_notes_behind(std::string_view turn) {
  Statement rows = database_.prepare(
      R"(SELECT vault, path FROM turns this JOIN turns t USING (conversation)
           JOIN turn_notes n ON n.turn = t.id
         WHERE this.id = ?1 AND t.position < this.position AND (t.state = 'done' OR t.id IN tasks)
           AND t.started <= this.started AND (t.deleted = 0 OR t.deleted >= this.started)
           AND role != 'withheld' AND t.id NOT IN (SELECT turn FROM cards)
         EXCEPT SELECT vault, path FROM turn_notes WHERE turn = ?1 AND role = 'withheld'
         UNION SELECT vault, path FROM turn_notes WHERE turn = ?1 AND role != 'withheld')");
  std::vector<NoteRef> notes;
  for (rows.with(turn); rows.next();) {
    notes.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  }
  return notes;
}

std::vector<NoteRef> Conversations::notes_behind(std::string_view turn) {
  const auto lock = enter();
  return read_notes_behind(turn);
}

void Conversations::set_withheld(std::string_view turn, std::span<const NoteRef> notes) {
  if (notes.empty()) return;
  const auto lock = enter();
  Transaction transaction(database_, Transaction::Mode::write);
  for (const NoteRef& note : notes) add_note(database_, turn, "withheld", note);
  transaction.commit();
}

}  // namespace ibid
