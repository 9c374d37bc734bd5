#include "store/turn_record.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/error.h"

namespace ibid {
namespace {

constexpr std::array<std::string_view, 4> kStates = {"running", "done", "stopped", "failed"};
constexpr std::array<std::string_view, 3> kModes = {"notes", "read", "change"};

using Texts = std::vector<std::string>;

// Absent and null both read as the empty value.
template <typename Value>
Value optional_field(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? Value() : found->get<Value>();
}

void set_unless_empty(Json& object, const char* name, const std::string& text) {
  if (!text.empty()) object[name] = text;
}

Json note_json(const NoteRef& note) { return {{"vault", note.vault}, {"path", note.path}}; }

std::vector<SourceRecord> sources_from(const Json& list) {
  std::vector<SourceRecord> sources;
  for (const Json& json : list) {
    sources.push_back({.number = json.at("n"),
                       .cited = json.at("cited"),
                       .vault = optional_field<std::string>(json, "vault"),
                       .vault_id = optional_field<std::string>(json, "vault_id"),
                       .path = json.at("path"),
                       .hash = json.at("hash"),
                       .start = json.at("start"),
                       .end = json.at("end"),
                       .line = json.at("line"),
                       .title = json.at("title"),
                       .headings = json.at("headings").get<Texts>(),
                       .date = optional_field<std::string>(json, "date"),
                       .quote = json.at("quote"),
                       .plain = json.at("plain"),
                       .fragment = json.value("fragment", false),
                       .page = json.value("page", 0U),
                       .url = optional_field<std::string>(json, "url")});
    if (const auto earlier = json.find("earlier"); earlier != json.end()) {
      sources.back().conversation = earlier->at("conversation");
      sources.back().turn = earlier->at("turn");
    }
  }
  return sources;
}

void add_step(TurnRecord& turn, const Json& step) {
  turn.steps.push_back({step.at("text"), step.at("at")});
}

void set_call(TurnRecord& turn, const Json& call) {
  const std::string id = call.at("id");
  const auto known = std::ranges::find(turn.calls, id, &TurnRecord::Call::id);
  (known == turn.calls.end() ? turn.calls.emplace_back(id) : *known).json = json_text(call);
}

void set_model(TurnRecord& turn, const Json& model) {
  turn.model = model.at("name");
  turn.model_is_local = model.at("local");
  turn.remote = turn.remote || !turn.model_is_local;
}

void add_usage(TurnRecord& turn, const Json& usage) {
  TokenCount& sum = turn.usage ? *turn.usage : turn.usage.emplace();
  sum.input += usage.at("input_tokens").get<std::int64_t>();
  sum.output += usage.at("output_tokens").get<std::int64_t>();
  if (usage.contains("dollars")) {
    sum.dollars = sum.dollars.value_or(0) + usage["dollars"].get<double>();
  }
}

TurnRecord turn_from(const Json& json) {
  const auto* const state = std::ranges::find(kStates, json.at("state").get<std::string>());
  TurnRecord turn{.id = json.at("id"),
                  .conversation = json.at("conversation"),
                  .replaces = optional_field<std::string>(json, "replaces"),
                  .question = json.at("question"),
                  .scope = scope_from(json.at("scope")),
                  .selection = optional_field<std::string>(json, "selection"),
                  .attachments = json.at("attachments").get<Texts>(),
                  .deeper = json.value("deeper", false),
                  .mode = mode_from(json.value("mode", "notes")),
                  .review = json.value("review", false),
                  .choice = optional_field<std::string>(json, "choice"),
                  .started = json.at("started"),
                  .events = json.at("events"),
                  .remote = json.value("remote", false),
                  .steering = optional_field<Texts>(json, "steering"),
                  .notices = json.at("notices").get<Texts>(),
                  .reasoning = json.at("reasoning"),
                  .text = json.at("text"),
                  .sources = sources_from(json.at("sources")),
                  .state = static_cast<TurnRecord::State>(state - kStates.begin()),
                  .milliseconds = json.at("milliseconds"),
                  .error = optional_field<std::string>(json, "error"),
                  .status = optional_field<std::string>(json, "status"),
                  .cautions = json.at("cautions").get<Texts>()};
  if (json.contains("details")) turn.details = json_text(json["details"]);
  if (json.contains("open")) turn.open = note_ref_from(json["open"]);
  if (json.contains("model")) set_model(turn, json["model"]);
  if (json.contains("usage")) add_usage(turn, json["usage"]);
  for (const Json& step : json.at("steps")) add_step(turn, step);
  for (const Json& call : optional_field<Json>(json, "calls")) set_call(turn, call);
  for (const Json& note : optional_field<Json>(json, "selected")) {
    turn.selected.push_back(note_ref_from(note));
  }
  return turn;
}

}  // namespace

void fold_event(TurnRecord& turn, const TurnEvent& event) {
  const Json data = parse_json(event.data, "a saved turn");
  ++turn.events;
  if (event.kind == "text") {
    turn.text += data.at("text").get_ref<const std::string&>();
  } else if (event.kind == "reasoning") {
    turn.reasoning += data.at("text").get_ref<const std::string&>();
  } else if (event.kind == "rethink") {
    turn.reasoning += std::exchange(turn.text, {});
  } else if (event.kind == "status") {
    add_step(turn, data);
  } else if (event.kind == "notice") {
    turn.notices.push_back(data.at("text"));
  } else if (event.kind == "call") {
    set_call(turn, data);
  } else if (event.kind == "steer") {
    turn.steering.push_back(data.at("text"));
  } else if (event.kind == "mode") {
    turn.mode = mode_from(data.at("mode").get<std::string>());
  } else if (event.kind == "model") {
    set_model(turn, data);
  } else if (event.kind == "sources") {
    turn.sources = sources_from(data.at("sources"));
  } else if (event.kind == "usage") {
    add_usage(turn, data);
  } else if (event.kind == "details") {
    Json details = parse_json(turn.details, "a saved turn");
    details.update(data);
    turn.remote = turn.remote || data.contains("remote");
    turn.details = json_text(details);
  } else if (event.kind == "end") {
    turn = turn_from(data);
  }
}

TurnEvent end_event(TurnRecord turn) {
  ++turn.events;
  return {"end", json_text(to_json(turn))};
}

void cut_off(TurnRecord& turn, TurnRecord::State state) {
  turn.state = state;
  for (SourceRecord& source : turn.sources) {
    source.cited = turn.text.contains(formatted("[{}]", source.number));
  }
  for (TurnRecord::Call& call : turn.calls) {
    Json json = parse_json(call.json, "a saved turn");
    if (json["state"] != "running" && json["state"] != "waiting") continue;
    json["state"] = "failed";
    json["result"] = "The task ended before this step did.";
    call.json = json_text(json);
  }
}

std::string_view name_of(Mode mode) { return kModes.at(std::to_underlying(mode)); }

Mode mode_from(std::string_view name) {
  const auto* const mode = std::ranges::find(kModes, name);
  if (mode == kModes.end()) fail(Fault::usage, "the mode is one of notes, read and change");
  return static_cast<Mode>(mode - kModes.begin());
}

std::string_view name_of(TurnRecord::State state) { return kStates.at(std::to_underlying(state)); }

std::int64_t epoch_millis() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Json to_json(const Scope& scope) {
  Json json = {{"kind", scope.kind == Scope::Kind::file ? "file" : "vault"},
               {"vaults", scope.vaults},
               {"notes", Json::array()}};
  for (const NoteRef& note : scope.notes) json["notes"].push_back(note_json(note));
  set_unless_empty(json, "folder", scope.folder);
  return json;
}

Json to_json(const SourceRecord& source) {
  Json json = {{"n", source.number},  {"cited", source.cited}, {"vault", source.vault},
               {"path", source.path}, {"title", source.title}, {"headings", source.headings},
               {"hash", source.hash}, {"start", source.start}, {"end", source.end},
               {"line", source.line}, {"quote", source.quote}, {"plain", source.plain}};
  set_unless_empty(json, "vault_id", source.vault_id);
  set_unless_empty(json, "date", source.date);
  if (source.fragment) json["fragment"] = true;
  set_unless_empty(json, "url", source.url);
  if (source.page != 0) json["page"] = source.page;
  if (!source.turn.empty()) {
    json["earlier"] = {{"conversation", source.conversation}, {"turn", source.turn}};
  }
  return json;
}

Json to_json(const TokenCount& usage) {
  Json json = {{"input_tokens", usage.input}, {"output_tokens", usage.output}};
  if (usage.dollars) json["dollars"] = *usage.dollars;
  return json;
}

Json to_json(const TurnRecord& turn) {
  Json json = {{"id", turn.id},
               {"conversation", turn.conversation},
               {"question", turn.question},
               {"scope", to_json(turn.scope)},
               {"attachments", turn.attachments},
               {"mode", name_of(turn.mode)},
               {"state", name_of(turn.state)},
               {"started", turn.started},
               {"milliseconds", turn.milliseconds},
               {"events", turn.events},
               {"steps", Json::array()},
               {"calls", Json::array()},
               {"steering", turn.steering},
               {"notices", turn.notices},
               {"reasoning", turn.reasoning},
               {"text", turn.text},
               {"sources", Json::array()},
               {"cautions", turn.cautions}};
  for (const TurnRecord::Step& step : turn.steps) {
    json["steps"].push_back({{"text", step.text}, {"at", step.at}});
  }
  for (const SourceRecord& source : turn.sources) json["sources"].push_back(to_json(source));
  json["details"] = parse_json(turn.details, "a saved turn");
  for (const TurnRecord::Call& call : turn.calls) {
    json["calls"].push_back(parse_json(call.json, "a saved turn"));
  }
  for (const NoteRef& note : turn.selected) json["selected"].push_back(note_json(note));
  if (turn.review) json["review"] = true;
  if (turn.deeper) json["deeper"] = true;
  if (turn.open) json["open"] = note_json(*turn.open);
  if (!turn.model.empty()) json["model"] = {{"name", turn.model}, {"local", turn.model_is_local}};
  if (turn.usage) json["usage"] = to_json(*turn.usage);
  if (turn.remote) json["remote"] = true;
  set_unless_empty(json, "choice", turn.choice);
  set_unless_empty(json, "replaces", turn.replaces);
  set_unless_empty(json, "selection", turn.selection);
  set_unless_empty(json, "error", turn.error);
  set_unless_empty(json, "status", turn.status);
  return json;
}

NoteRef note_ref_from(const Json& json) {
  try {
    return {json.at("vault"), json.at("path")};
  } catch (const Json::exception&) {
    fail(Fault::usage, "a note is named by the texts \"vault\" and \"path\"");
  }
}

Scope scope_from(const Json& json) {
  try {
    const std::string kind = json.at("kind");
    if (kind != "vault" && kind != "file") {
      fail(Fault::usage, "a scope's kind is \"vault\" or \"file\"");
    }
    Scope scope{.kind = kind == "file" ? Scope::Kind::file : Scope::Kind::vault,
                .vaults = optional_field<Texts>(json, "vaults"),
                .folder = optional_field<std::string>(json, "folder")};
    for (const Json& note : optional_field<Json>(json, "notes")) {
      scope.notes.push_back(note_ref_from(note));
    }
    return scope;
  } catch (const Json::exception&) {
    fail(Fault::usage,
         "a scope is an object with a \"kind\", and lists of \"vaults\" and \"notes\"");
  }
}

}  // namespace ibid
