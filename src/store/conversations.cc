// The format, and conversations as wholes. Their turns are in conversation_turns.cc.
#include "store/conversations.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <ratio>

#include "base/clock.h"
#include "base/error.h"
#include "base/migrate.h"
#include "base/text.h"

namespace ibid {
namespace {

// A released step never changes. `deleted` is a time, or 0. A turn's `record` is its JSON: as it
// started while it runs, and then its `end` event. The other events are lines of `log`. Reruns of
// one question share a `position`. Long texts come last, where a scan need not read them.
constexpr std::array kMigrations = {
    R"(CREATE TABLE conversations (
         id TEXT PRIMARY KEY, title TEXT NOT NULL, pinned INTEGER NOT NULL, scope TEXT NOT NULL,
         updated INTEGER NOT NULL, deleted INTEGER NOT NULL);
       CREATE TABLE turns (
         id TEXT PRIMARY KEY, conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
         position INTEGER NOT NULL, started INTEGER NOT NULL, state TEXT NOT NULL,
         deleted INTEGER NOT NULL DEFAULT 0, replaced_by TEXT NOT NULL DEFAULT '',
         model TEXT NOT NULL DEFAULT '', input_tokens INTEGER NOT NULL DEFAULT 0,
         output_tokens INTEGER NOT NULL DEFAULT 0, question TEXT NOT NULL,
         folded_words TEXT NOT NULL, answer TEXT NOT NULL DEFAULT '');
       CREATE INDEX turns_in_order ON turns (conversation, deleted, position, started, state, model,
                                             input_tokens, output_tokens);
       CREATE INDEX turns_running ON turns (conversation) WHERE state = 'running';
       CREATE INDEX turns_deleted ON turns (deleted) WHERE deleted > 0;
       CREATE TABLE records (
         turn TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE, record TEXT NOT NULL);
       CREATE TABLE log (
         turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE, saved INTEGER NOT NULL,
         lines TEXT NOT NULL);
       CREATE INDEX log_of_turn ON log (turn);
       CREATE TABLE turn_notes (
         turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE, role TEXT NOT NULL,
         vault TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (turn, role, vault, path))
         WITHOUT ROWID;
       CREATE TABLE files (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
       CREATE TABLE turn_files (
         turn TEXT NOT NULL REFERENCES turns ON DELETE CASCADE, role TEXT NOT NULL,
         name TEXT NOT NULL, hash TEXT NOT NULL);
       CREATE INDEX files_of_turn ON turn_files (turn);
       CREATE TABLE summaries (
         conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
         turns INTEGER NOT NULL, made INTEGER NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL,
         PRIMARY KEY (conversation, turns));
       CREATE TABLE cards (
         turn TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE, subject TEXT NOT NULL);
       CREATE TABLE cited_answers (
         turn TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE, folded TEXT NOT NULL);)",
    "CREATE TABLE tasks (turn TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE);",
    // A cost that is not known is -1.
    R"(ALTER TABLE conversations ADD COLUMN choice TEXT NOT NULL DEFAULT '';
       ALTER TABLE turns ADD COLUMN remote INTEGER NOT NULL DEFAULT 0;
       ALTER TABLE turns ADD COLUMN nanodollars INTEGER NOT NULL DEFAULT -1;
       UPDATE turns SET remote = 1 WHERE id IN (SELECT turn FROM records
         WHERE iif(json_valid(record), json_extract(record, '$.model.local') = 0, 0));
       DROP INDEX turns_in_order;
       CREATE INDEX turns_in_order ON turns (conversation, deleted, position, started, state, model,
                                             input_tokens, output_tokens, remote, nanodollars);)",
};

constexpr std::size_t kMaxTitle = 300;

// Tokens that went into a deleted or replaced turn were still used.
constexpr std::string_view kSelect =
    R"(SELECT c.id, c.title, c.pinned, c.scope, c.updated,
         (SELECT model FROM turns WHERE conversation = c.id AND deleted = 0
          ORDER BY position DESC, started DESC LIMIT 1),
         sum(t.input_tokens), sum(t.output_tokens), max(t.state = 'running'), c.choice,
         max(t.remote), max(t.nanodollars >= 0), sum(max(t.nanodollars, 0)),
         max(t.remote AND t.nanodollars < 0 AND t.input_tokens > 0)
       FROM conversations c LEFT JOIN turns t ON t.conversation = c.id )";

ConversationRecord conversation_in(const Statement& row) {
  TokenCount usage{row.integer(6), row.integer(7)};
  if (row.integer(11) != 0) usage.dollars = static_cast<double>(row.integer(12)) / std::nano::den;
  return {.id = std::string(row.text(0)),
          .title = std::string(row.text(1)),
          .pinned = row.integer(2) != 0,
          .scope = scope_from(parse_json(row.text(3), "a saved scope")),
          .model = std::string(row.text(5)),
          .updated = row.integer(4),
          .usage = usage,
          .running = row.integer(8) != 0,
          .choice = std::string(row.text(9)),
          .remote = row.integer(10) != 0,
          .unpriced = row.integer(13) != 0};
}

bool covers_any(const Scope& scope, const std::vector<std::string>& vaults) {
  return vaults.empty() || (scope.vaults.empty() && scope.notes.empty()) ||
         std::ranges::any_of(vaults, [&](const std::string& vault) {
           return std::ranges::contains(scope.vaults, vault) ||
                  std::ranges::contains(scope.notes, vault, &NoteRef::vault);
         });
}

bool has_all(std::string_view folded, const std::vector<std::string_view>& words) {
  return std::ranges::all_of(words, [&](std::string_view word) { return folded.contains(word); });
}

std::string snippet_around(std::string_view word, std::string_view question_and_answer,
                           std::string_view folded) {
  constexpr std::size_t kBefore = 40;
  constexpr std::size_t kLength = 160;
  const std::string_view text = question_and_answer;
  // Folding changes lengths, so the place is found by halving.
  const std::size_t wanted = folded.find(word);
  std::size_t low = 0;
  for (std::size_t high = text.size(); high - low > 8;) {
    const std::size_t middle = (low + high) / 2;
    (fold(clip(text, middle)).size() <= wanted ? low : high) = middle;
  }
  std::size_t start = clip(text, low - std::min(low, kBefore)).size();
  if (const auto space = text.find(' ', start); start > 0 && space < low) start = space + 1;
  const std::string_view shown = clip(text.substr(start), kLength);
  return formatted("{}{}{}", start > 0 ? "…" : "", collapse_spaces(shown),
                   start + shown.size() < text.size() ? "…" : "");
}

}  // namespace

Conversations::Conversations(const Path& folder)
    : running_(folder / "running"),
      database_(open_migrated(folder, "conversations.db", kMigrations)) {
  make_private_folder(running_);
  database_.execute("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
  purge();
}

void Conversations::purge() {
  const std::int64_t before = epoch_millis() - Millis(std::chrono::days(kDaysKept)).count();
  Transaction transaction(database_, Transaction::Mode::write);
  // A summary may still tell what a deleted turn said, and so may a later answer, of which it would
  // then be unknown what notes are behind it.
  for (const char* sql :
       {R"(DELETE FROM summaries WHERE EXISTS (SELECT 1 FROM turns t
             WHERE t.conversation = summaries.conversation AND t.deleted BETWEEN 1 AND ?1
               AND made <= t.deleted))",
        R"(DELETE FROM cited_answers WHERE turn IN (
             SELECT later.id FROM turns t JOIN turns later USING (conversation)
             WHERE t.deleted > 0 AND t.deleted <= ?1 AND t.state = 'done'
               AND later.position > t.position AND later.started BETWEEN t.started AND t.deleted))",
        "DELETE FROM turns WHERE deleted > 0 AND deleted <= ?1",
        R"(DELETE FROM conversations WHERE deleted BETWEEN 1 AND ?1 OR (updated <= ?1
             AND NOT EXISTS (SELECT 1 FROM turns WHERE conversation = conversations.id)))"}) {
    database_.prepare(sql).run(before);
  }
  database_.execute("DELETE FROM files WHERE hash NOT IN (SELECT hash FROM turn_files)");
  transaction.commit();
}

std::string Conversations::new_id() {
  Statement random = database_.prepare("SELECT lower(hex(randomblob(8)))");
  random.next();
  return std::string(random.text(0));
}

ConversationRecord Conversations::read_conversation(std::string_view id, bool even_if_deleted) {
  Statement row = database_.prepare(
      formatted("{} WHERE c.id = ? AND (c.deleted = 0 OR ?) GROUP BY c.id", kSelect));
  if (!row.with(id, even_if_deleted ? 1 : 0).next()) {
    fail(Fault::not_found, "there is no such conversation; it may have been deleted");
  }
  return conversation_in(row);
}

ConversationRecord Conversations::create(const Scope& scope) {
  const auto lock = enter();
  purge();
  const std::string id = new_id();
  database_.prepare("INSERT INTO conversations VALUES (?, '', 0, ?, ?, 0, '')")
      .run(id, json_text(to_json(scope)), epoch_millis());
  return read_conversation(id, false);
}

ConversationRecord Conversations::conversation(std::string_view id) {
  const auto lock = enter();
  return read_conversation(id, false);
}

std::string Conversations::choice_of(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  Statement row = database_.prepare("SELECT choice FROM conversations WHERE id = ?");
  return row.with(id).next() ? std::string(row.text(0)) : "";
}

ConversationRecord Conversations::change(std::string_view id, const ConversationChange& change) {
  const auto lock = enter();
  Transaction transaction(database_, Transaction::Mode::write);
  const auto set = [&](std::string_view column, const auto& value) {
    database_.prepare(formatted("UPDATE conversations SET {} = ? WHERE id = ?", column))
        .run(value, id);
  };
  if (change.title) {
    const std::string title = collapse_spaces(*change.title);
    if (title.empty()) fail(Fault::usage, "a title cannot be empty");
    if (title.size() > kMaxTitle) fail(Fault::limit, "a title has at most {} bytes", kMaxTitle);
    set("title", title);
  }
  if (change.pinned) set("pinned", *change.pinned ? 1 : 0);
  if (change.scope) set("scope", json_text(to_json(*change.scope)));
  if (change.choice) set("choice", *change.choice);
  if (change.deleted) set("deleted", *change.deleted ? epoch_millis() : 0);
  ConversationRecord changed = read_conversation(id, true);
  transaction.commit();
  return changed;
}

std::vector<ConversationRecord> Conversations::list(const ConversationFilter& filter) {
  const std::string typed = collapse_spaces(fold(filter.words));
  const auto words = typed.empty() ? std::vector<std::string_view>() : split(typed, ' ');
  const auto lock = enter();
  Statement rows = database_.prepare(formatted(
      R"({} WHERE c.deleted = 0 AND (?1 = '' OR c.id IN (
              SELECT conversation FROM turn_notes JOIN turns ON id = turn
              WHERE path = ?1 AND role = 'read' AND deleted = 0
                AND (?2 = '[]' OR vault IN (SELECT value FROM json_each(?2)))))
            GROUP BY c.id HAVING min(t.deleted) = 0 ORDER BY c.pinned DESC, c.updated DESC)",
      kSelect));
  Statement turns = database_.prepare(
      R"(SELECT folded_words, rowid FROM turns WHERE conversation = ? AND deleted = 0
         ORDER BY position DESC)");
  Statement original =
      database_.prepare("SELECT question || char(10) || answer FROM turns WHERE rowid = ?");
  const auto matches = [&](ConversationRecord& conversation) {
    for (turns.with(conversation.id); turns.next();) {
      if (!has_all(turns.text(0), words)) continue;
      original.with(turns.integer(1)).next();
      conversation.snippet = snippet_around(words.front(), original.text(0), turns.text(0));
      return true;
    }
    return has_all(fold(conversation.title), words);
  };
  std::vector<ConversationRecord> found;
  for (rows.with(filter.path, json_text(filter.vaults)); rows.next();) {
    ConversationRecord conversation = conversation_in(rows);
    if (covers_any(conversation.scope, filter.vaults) && (words.empty() || matches(conversation))) {
      found.push_back(std::move(conversation));
    }
  }
  return found;
}

std::vector<SummaryRecord> Conversations::summaries(std::string_view conversation) {
  const auto lock = enter();
  Statement rows = database_.prepare(
      "SELECT turns, digest, text FROM summaries WHERE conversation = ? ORDER BY turns DESC");
  std::vector<SummaryRecord> all;
  for (rows.with(conversation); rows.next();) {
    all.push_back({static_cast<std::size_t>(rows.integer(0)), std::string(rows.text(1)),
                   std::string(rows.text(2))});
  }
  return all;
}

void Conversations::add_summary(std::string_view conversation, const SummaryRecord& summary) {
  const auto lock = enter();
  database_.prepare("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?, ?)")
      .run(conversation, static_cast<std::int64_t>(summary.turns), epoch_millis(), summary.digest,
           summary.text);
}

Json to_json(const ConversationRecord& conversation) {
  Json json = {{"id", conversation.id},           {"title", conversation.title},
               {"pinned", conversation.pinned},   {"scope", to_json(conversation.scope)},
               {"updated", conversation.updated}, {"usage", to_json(conversation.usage)},
               {"running", conversation.running}};
  if (!conversation.model.empty()) json["model"] = conversation.model;
  if (!conversation.choice.empty()) json["choice"] = conversation.choice;
  if (conversation.remote) json["remote"] = true;
  if (conversation.unpriced) json["unpriced"] = true;
  if (!conversation.snippet.empty()) json["snippet"] = conversation.snippet;
  return json;
}

}  // namespace ibid
