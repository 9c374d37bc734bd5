#pragma once

#include <mutex>
#include <span>
#include <string_view>

#include "base/sqlite.h"
#include "store/turn_record.h"

namespace ibid {

struct ConversationRecord {
  std::string id;
  std::string title;
  bool pinned = false;
  Scope scope;
  std::string model;  // Of its last turn.
  std::int64_t updated = 0;
  TokenCount usage;
  bool running = false;
  std::string choice;     // The model that it keeps whatever the default, as ModelChoice::text().
  bool remote = false;    // Some of it has left this machine, be it in a deleted turn.
  bool unpriced = false;  // A remote model's tokens are missing from `usage.dollars`.
  std::string snippet;    // In a search: words of an answer, around what was found.
};

struct ConversationFilter {
  std::vector<std::string> vaults;  // Ids; with none, every vault.
  std::string words;                // All are in the title, or in one question with its answer.
  std::string path;                 // A note that a turn read.
};

struct ConversationChange {
  std::optional<std::string> title;
  std::optional<bool> pinned;
  std::optional<Scope> scope;
  std::optional<bool> deleted;
  std::optional<std::string> choice;  // Empty for the default model.
};

// What a turn was given that is in no vault. The attachments are kept, so that it can be rerun.
struct TurnFiles {
  struct File {
    std::string name;
    std::string bytes;
  };

  std::optional<std::string> unsaved;  // The open note's text in the editor.
  std::vector<File> attachments;
};

// A finished turn, as far as a later one needs it.
struct PastTurn {
  std::string id;
  std::string question;
  std::string answer;
  std::vector<NoteRef> read;      // With the notes behind the earlier answers that it read.
  std::vector<NoteRef> withheld;  // Notes whose earlier turns were kept from it.
  std::optional<std::string>
      card_subject;      // Set for a card of notes, which counts as reading none.
  bool is_task = false;  // It made calls, or was steered.
};

struct AnswerSearch {
  std::vector<std::string> words;   // Folded. Each counts wherever it stands, even inside a word.
  std::size_t least = 0;            // How many of them an answer must have.
  std::vector<std::string> vaults;  // Ids. It read from no other.
  std::string except;               // A conversation.
  std::size_t limit = 0;
};

struct SummaryRecord {
  std::size_t turns = 0;  // How many it covers, from the first.
  std::string digest;     // Tells which those were.
  std::string text;
};

// Saved conversations. Safe to share between threads and processes. An id that is unknown throws
// Fault::not_found. What is deleted can be brought back for kDaysKept days.
class Conversations {
 public:
  static constexpr int kDaysKept = 14;

  // Migrates an older store. Refuses, untouched, one written by a newer release.
  explicit Conversations(const Path& folder);

  ConversationRecord create(const Scope& scope);
  // A deleted conversation is not found.
  ConversationRecord conversation(std::string_view id);
  // Empty, too, if there is no such conversation.
  std::string choice_of(std::string_view id);
  ConversationRecord change(std::string_view id, const ConversationChange& change);
  // Those with a turn: pinned first, then newest. Words match whatever their case and accents.
  std::vector<ConversationRecord> list(const ConversationFilter& filter);

  // Deleted turns are found too. A running turn is as far as it has been saved, and one whose
  // process has died reads as stopped.
  TurnRecord turn(std::string_view id);
  // In order, without the deleted ones.
  std::vector<TurnRecord> turns(std::string_view conversation);
  // The same as the text of a JSON array, many times quicker.
  std::string turns_json(std::string_view conversation);
  // The last is `end` once the turn is over.
  std::vector<TurnEvent> events(std::string_view turn);
  TurnFiles files(std::string_view turn);
  void set_turn_deleted(std::string_view id, bool deleted);

  // Stores a running turn, and gives it its id and time. It counts as alive while the lock is held.
  // The turn that it replaces is deleted, and comes back if this one is stopped or fails. Throws
  // Fault::conflict while another turn runs in the conversation.
  FileLock begin_turn(TurnRecord& turn, const TurnFiles& files);
  void append(std::string_view turn, std::span<const TurnEvent> events);
  // `log` is all of the turn's events before `end`, which this returns.
  TurnEvent end_turn(const TurnRecord& turn, std::span<const TurnEvent> log);
  // Stores a finished turn again, with another answer.
  void revise_turn(const TurnRecord& turn);

  // Erases what turns hold of the note: quotes, the answers that cite it, and what tools read or
  // wrote. Questions stay. Returns the number of turns.
  std::size_t forget_note(const NoteRef& note);

  // The turns before this one that were answered or made calls, in order.
  std::vector<PastTurn> turns_before(std::string_view turn);
  void set_withheld(std::string_view turn, std::span<const NoteRef> notes);
  // The turns whose answers a model wrote, soundly and citing only notes, and that are not deleted.
  // Those with the most words first, then the newest. Questions are not searched.
  std::vector<std::string> cited_answers(const AnswerSearch& search);
  // All that the model may have known of when it wrote the answer: what the turn and its history
  // read, and the same of each earlier answer among that.
  std::vector<NoteRef> notes_behind(std::string_view turn);

  // The longest first.
  std::vector<SummaryRecord> summaries(std::string_view conversation);
  void add_summary(std::string_view conversation, const SummaryRecord& summary);

 private:
  // Takes the mutex, and ends the turns whose processes are gone.
  std::unique_lock<std::mutex> enter();
  void end_abandoned(std::string_view id);
  void purge();
  Path lock_file(std::string_view turn) const { return running_ / turn; }
  void remove_lock_file(std::string_view turn) const;
  std::string new_id();
  ConversationRecord read_conversation(std::string_view id, bool even_if_deleted);
  std::vector<TurnEvent> read_log(std::string_view turn);
  TurnRecord folded_turn(const Statement& row);
  TurnEvent write_end(const TurnRecord& turn, std::span<const TurnEvent> log);
  void write_lookups(const TurnRecord& turn);
  std::vector<NoteRef> read_notes_behind(std::string_view turn);

  const Path running_;
  std::mutex mutex_;
  Database database_;
};

Json to_json(const ConversationRecord& conversation);

}  // namespace ibid
