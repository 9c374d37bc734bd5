#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

// A turn as it is stored and as the HTTP API gives it. Times are milliseconds since 1970.
namespace ibid {

struct NoteRef {
  std::string vault;  // Its id.
  std::string path;

  auto operator<=>(const NoteRef&) const = default;
};

struct Scope {
  enum class Kind {
    vault,
    file,  // The open note is always read, and the rest is searched too.
  };

  Kind kind = Kind::vault;
  std::vector<std::string> vaults;  // Ids.
  std::string folder;
  std::vector<NoteRef> notes;  // If there are any, these are read instead of searching.
};

// A passage that was read for an answer, as it was then.
struct SourceRecord {
  int number = 0;  // As in the answer's markers.
  bool cited = false;
  std::string vault;     // The folder at the time. Empty for an attached file.
  std::string vault_id;  // Likewise.
  std::string path;
  std::string hash;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t line = 0;
  std::string title;
  std::vector<std::string> headings;
  std::string date;
  std::string quote;       // The very bytes.
  std::string plain;       // Without markup.
  bool fragment = false;   // See Citation.
  std::uint32_t page = 0;  // From 1, in a PDF.
  // Where an earlier answer was read: its conversation and its turn.
  std::string conversation;
  std::string turn;
  std::string url;  // Of a page on the web, which is in no vault.
};

struct TokenCount {
  std::int64_t input = 0;
  std::int64_t output = 0;
  std::optional<double> dollars;  // Of those requests whose cost is known.
};

// No tools; those that read; or all.
enum class Mode { notes, read, change };

struct TurnRecord {
  enum class State { running, done, stopped, failed };
  struct Step {
    std::string text;
    std::int64_t at = 0;  // Milliseconds into the turn.
  };
  struct Call {
    std::string id;
    std::string json;  // `Call` in docs/api-assistant.md.
  };

  std::string id;
  std::string conversation;
  std::string replaces;  // The turn of which this is a rerun.
  std::string question;
  Scope scope;
  std::optional<NoteRef> open;
  std::string selection;
  std::vector<std::string> attachments;  // Their names.
  bool deeper = false;
  Mode mode = Mode::notes;
  bool review = false;
  std::vector<NoteRef> selected;  // "These notes".
  std::string choice;             // The model that was asked for, as ModelChoice::text().
  std::int64_t started = 0;

  // What the events so far add up to.
  std::size_t events = 0;
  std::string model;  // Empty if the answer is only quotes.
  bool model_is_local = false;
  bool remote = false;  // One of its models was not local, or a `details` event said `remote`.
  std::vector<Step> steps;
  std::vector<Call> calls;
  std::vector<std::string> steering;
  std::vector<std::string> notices;
  std::string reasoning;
  std::string text;  // "[n]" cites source n, and "[?]" something that was not read.
  std::vector<SourceRecord> sources;
  std::optional<TokenCount> usage;
  std::string details = "{}";  // A JSON object: `Details` in docs/api.md.

  // How it ended.
  State state = State::running;
  std::int64_t milliseconds = 0;
  std::string error;
  std::string status;  // The name of an AnswerStatus, once it is done.
  std::vector<std::string> cautions;
};

// One entry of a turn's log; docs/api.md lists the kinds.
struct TurnEvent {
  std::string kind;
  std::string data;  // JSON on one line.
};

// Adds the next event to the turn. The event `end` is the finished turn itself.
void fold_event(TurnRecord& turn, const TurnEvent& event);

// That event, for a turn with all its other events folded in.
TurnEvent end_event(TurnRecord turn);

// For a turn that ends before its answer does: it keeps what it has, and cites what that cites.
// No call of it still runs or waits.
void cut_off(TurnRecord& turn, TurnRecord::State state);

std::string_view name_of(TurnRecord::State state);
std::string_view name_of(Mode mode);
// Throws Fault::usage.
Mode mode_from(std::string_view name);
std::int64_t epoch_millis();

Json to_json(const Scope& scope);
Json to_json(const SourceRecord& source);
Json to_json(const TokenCount& usage);
Json to_json(const TurnRecord& turn);

// These throw Fault::usage for JSON of another shape.
NoteRef note_ref_from(const Json& json);
Scope scope_from(const Json& json);

}  // namespace ibid
