#include <nlohmann/json.hpp>

#include "app/keeping/checks.h"
#include "app/keeping/keeping.h"
#include "app/vaults/workspace.h"
#include "server/routes.h"

namespace ibid {
namespace {

// Null counts as absent.
std::optional<std::string> text_in(const Json& body, const char* key) {
  const auto found = body.find(key);
  if (found == body.end() || found->is_null()) return std::nullopt;
  return found->get<std::string>();
}

// The vault that was named, else the one that the turns most plainly belong to.
std::shared_ptr<OpenVault> destination(Workspace& workspace, const Json& body,
                                       std::span<const TurnRecord> turns) {
  if (const auto named = text_in(body, "vault")) return workspace.vault(*named);
  std::vector<std::string> wanted;
  for (const TurnRecord& turn : turns) {
    for (const SourceRecord& source : turn.sources) {
      if (source.cited) wanted.push_back(source.vault_id);
    }
    wanted.append_range(turn.scope.vaults);
  }
  const auto vaults = workspace.vaults();
  const auto found = std::ranges::find_first_of(wanted, vaults, {}, {}, &OpenVault::id);
  if (found != wanted.end()) return workspace.vault(*found);
  if (vaults.empty()) fail(Fault::not_found, "there is no vault; add a folder first");
  return vaults.front();
}

Json written(Workspace& workspace, const OpenVault& vault, const Kept& kept) {
  workspace.notes_written(vault.id());
  return {{"vault", vault.id()}, {"path", kept.path}, {"change", kept.change}};
}

Kept save_as_asked(Keeper& keeper, const Json& body, std::span<const TurnRecord> turns,
                   std::string_view title) {
  const std::string folder =
      text_in(body, "folder")
          .value_or(turns.size() == 1 ? keeper.folder_for(turns.front()) : keeper.folder());
  const bool remember = body.value("remember", false);
  Kept kept = keeper.save(turns, title, folder, text_in(body, "name").value_or(""));
  if (remember) keeper.remember_folder(folder);
  return kept;
}

Json keep_turn(Workspace& workspace, const Request& request) {
  const Json body = request.json();
  const TurnRecord turn = workspace.app().conversations().turn(request.parameter("id"));
  const auto vault = destination(workspace, body, {&turn, 1});
  Keeper keeper(workspace.app(), *vault);
  const auto as = text_in(body, "as");
  if (as == "note")
    return written(workspace, *vault,
                   save_as_asked(keeper, body, {&turn, 1}, Keeper::title_for(turn)));
  if (as == "daily") return written(workspace, *vault, keeper.capture(turn));
  if (as != "insert") fail(Fault::usage, "\"as\" is one of note, insert and daily");
  return written(workspace, *vault, keeper.insert(turn, body.at("path").get<std::string>()));
}

Json suggest_place(Workspace& workspace, const Request& request) {
  const TurnRecord turn = workspace.app().conversations().turn(request.parameter("id"));
  const auto named = request.value("vault");
  const auto vault = named ? workspace.vault(*named) : destination(workspace, {}, {&turn, 1});
  const Keeper keeper(workspace.app(), *vault);
  const std::string folder = keeper.folder_for(turn);
  return {{"vault", vault->id()},
          {"folder", folder},
          {"name", keeper.free_name(folder, Keeper::title_for(turn))}};
}

struct WholeConversation {
  std::string title;
  std::vector<TurnRecord> turns;

  WholeConversation(Workspace& workspace, const Request& request)
      : title(workspace.app().conversations().conversation(request.parameter("id")).title),
        turns(workspace.app().conversations().turns(request.parameter("id"))) {}
};

Json keep_conversation(Workspace& workspace, const Request& request) {
  const Json body = request.json();
  const WholeConversation whole(workspace, request);
  const auto vault = destination(workspace, body, whole.turns);
  Keeper keeper(workspace.app(), *vault);
  return written(workspace, *vault, save_as_asked(keeper, body, whole.turns, whole.title));
}

Json conversation_markdown(Workspace& workspace, const Request& request) {
  const WholeConversation whole(workspace, request);
  const auto vault = destination(workspace, {}, whole.turns);
  return {{"markdown", Keeper(workspace.app(), *vault).markdown(whole.turns, whole.title)}};
}

Json checks(Workspace& workspace, const Request& request) {
  App& app = workspace.app();
  const auto vault = workspace.vault(request.parameter("id"));
  const std::string path = request.required("path");
  const AnswerCheck check = check_answers(app, *vault, {&path, 1}, {.stop = request.stop}).front();
  Json json = to_json(check, [&](const Span& span) { return span_json(span, workspace); });
  json["scope"] = to_json(scope_of(check.answer, app, *vault));
  if (const auto open = check.answer.file.and_then(
          [&](const VaultPath& file) { return note_ref_of(file, app, *vault); })) {
    json["open"] = {{"vault", open->vault}, {"path", open->path}};
  }
  return json;
}

Json locate(Workspace& workspace, const Request& request) {
  const Json body = request.json();
  const NoteRef note = note_ref_from(body);
  const auto vault = workspace.vault(note.vault);
  const Citation citation{.source = {.path = note.path},
                          .hash = body.at("hash"),
                          .range = {body.at("start"), body.at("end")},
                          .passage = body.at("quote"),
                          .fragment = body.value("fragment", false)};
  const Verdict verdict =
      Judges(workspace.app(), *vault, Monitor{.stop = request.stop}).judge({&citation, 1}).front();
  Json json = {{"state", name_of(verdict.state)}};
  if (verdict.now) json["span"] = span_json(*verdict.now, workspace);
  return json;
}

}  // namespace

void add_keep_routes(Router& router, Workspace& workspace) {
  const auto add = [&](const char* method, const char* pattern,
                       Json (*handler)(Workspace&, const Request&)) {
    router.json(method, pattern, std::bind_front(handler, std::ref(workspace)));
  };
  add("GET", "/api/turns/:id/keep", suggest_place);
  add("POST", "/api/turns/:id/keep", keep_turn);
  add("POST", "/api/conversations/:id/keep", keep_conversation);
  add("GET", "/api/conversations/:id/markdown", conversation_markdown);
  add("GET", "/api/vaults/:id/checks", checks);
  add("POST", "/api/locate", locate);
}

}  // namespace ibid
