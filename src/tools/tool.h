#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "tools/draft.h"

namespace ibid {

// What a tool can do decides whether it is offered, and whether it asks. All after `write` ask
// every time, except a web search that is allowed for the chat.
enum class Effect { read, write, remove, memory, setting, network };
std::string_view name_of(Effect effect);

struct Parameter {
  // The last is offered as a text; a list that is given all the same becomes its JSON.
  enum class Type { text, number, flag, texts, text_or_list };

  std::string_view name;
  std::string_view help;  // May be empty: each word is read by a slow model.
  bool required = false;
  Type type = Type::text;
  std::string_view choices;  // Separated by "|".
};

std::string schema_of(std::span<const Parameter> parameters);

// A call's arguments, once they have been held against the parameters. Null counts as absent, and
// what small models get nearly right is taken: "3" for 3, one text for a list of one.
class Arguments {
 public:
  explicit Arguments(const Json& object) : object_(object) {}
  // Throws Fault::usage, saying what the tool takes.
  static Json checked(const Json& given, std::span<const Parameter> parameters);

  const Json& json() const { return object_; }
  bool has(const char* name) const;
  // Each gives the empty value, or the fallback, for one that is absent.
  std::string text(const char* name) const;
  std::int64_t number(const char* name, std::int64_t fallback) const;
  bool flag(const char* name) const;
  std::vector<std::string> texts(const char* name) const;

 private:
  const Json& object_;
};

// What the user had before them as they sent the message.
struct Screen {
  std::string open_note;
  std::string selection;           // Text of the open note.
  std::vector<std::string> notes;  // "These notes".
};

struct ToolContext {
  VaultAccess& vault;
  Draft& draft;
  const Screen& screen;
  std::size_t room;  // Bytes that the result should keep within.
  std::stop_token stop;
  // Puts a question to the user, and gives nothing if none answers.
  std::function<std::optional<std::string>(std::string question, std::vector<std::string> options)>
      ask;
};

struct Outcome {
  // In plain words, for the card and the list of steps: "Add the tag #ops to Plan".
  std::string summary;
  std::string text;            // For the model. A write needs none.
  std::vector<Span> excerpts;  // They follow the text as their very bytes, and can be cited.

  // For an effect outside the vault: does it, once approved, and gives the text.
  std::function<std::string()> act;

  // In its place, for a web search: sends the query, and gives a text and excerpts that nobody
  // vouches for. After them the task does nothing without asking.
  std::function<Outcome()> fetch;
  std::string must_ask;  // Why it is shown even if searches are allowed for the chat.

  // A JSON object with a "kind", for a card whose arguments the user can edit. Unless it is a
  // search, it always asks.
  std::string form;
  std::string blocked;  // Why the form cannot be approved as it stands.
};

// Defined once; the model's list, the MCP server, the approvals and the manual come from this.
struct Tool {
  std::string name;
  std::string description;
  Effect effect = Effect::read;
  std::vector<Parameter> parameters;
  // Changes nothing but its draft, so it may run again. An Error's message goes to the model.
  std::function<Outcome(ToolContext& context, const Arguments& arguments)> run;
  bool everyday = false;    // On the short menu of a small model.
  bool needs_chat = false;  // Not offered over MCP.
  std::string schema;       // Of another server's tool, in place of the parameters.
};

}  // namespace ibid
