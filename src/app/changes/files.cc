#include "app/changes/files.h"

#include <nlohmann/json.hpp>

#include "app/assistant/tool_access.h"
#include "app/vaults/writing.h"
#include "tools/files/arrangement.h"
#include "tools/files/file_changes.h"
#include "tools/files/vault_files.h"
#include "tools/registry.h"
#include "vault/history.h"

namespace ibid {
namespace {

std::string text_at(const Json& body, const char* name) { return body.at(name).get<std::string>(); }

std::vector<std::string> texts_at(const Json& body, const char* name) {
  return body.at(name).get<std::vector<std::string>>();
}

// The tree gives whole paths, so no note that merely goes by the name may stand in.
FileOrFolder exactly(const Draft& draft, const std::string& path) {
  const std::string checked = draft.checked(path);
  if (draft.has_file(checked)) return {checked};
  if (!has_folder(draft, checked)) fail(Fault::not_found, "{} is no longer there", path);
  return {checked, true};
}

std::string duplicate(Draft& draft, const std::string& path, const std::stop_token& stop) {
  const Tool& tool = *std::ranges::find(built_in_tools(), "duplicate_note", &Tool::name);
  const Screen screen;
  ToolContext context{draft.vault(), draft, screen, 0, stop};
  const Json arguments = {{"path", path}};
  return tool.run(context, Arguments(arguments)).summary;
}

// The setting goes by the folder's path, so under another its notes would be open to models.
void check_stays_closed(OpenVault& vault, const FileOrFolder& from) {
  if (!from.is_folder) return;
  for (const Path& closed : vault.app().folders_without_ai()) {
    if (!lies_in(closed.native(), (vault.root() / from.path).native())) continue;
    fail(Fault::usage,
         "{} is a vault for which AI is off, and would lose that in another place; turn AI on for "
         "it first",
         closed.lexically_relative(vault.root()).native());
  }
}

std::string draft_action(OpenVault& vault, Draft& draft, std::string_view action, const Json& body,
                         const std::stop_token& stop) {
  if (action == "move") {
    std::vector<Relocation> relocations;
    for (const Json& move : body.at("moves")) {
      relocations.push_back({exactly(draft, text_at(move, "from")), text_at(move, "to")});
      check_stays_closed(vault, relocations.back().from);
    }
    return draft_moves(draft, relocations, stop);
  }
  if (action == "delete") {
    std::vector<FileOrFolder> places;
    for (const std::string& path : texts_at(body, "paths")) places.push_back(exactly(draft, path));
    return draft_deletion(draft, places);
  }
  if (action == "restore") return draft_restoring(draft, texts_at(body, "paths"));
  if (action == "folder") return draft_folder(draft, text_at(body, "path"));
  if (action == "icon") return draft_icon(draft, text_at(body, "path"), text_at(body, "icon"));
  if (action == "order") return draft_order(draft, text_at(body, "path"), texts_at(body, "names"));
  if (action == "pin") {
    return draft_pin(draft, exactly(draft, text_at(body, "path")).path,
                     body.at("pinned").get<bool>());
  }
  if (action == "duplicate")
    return duplicate(draft, exactly(draft, text_at(body, "path")).path, stop);
  fail(Fault::not_found, "there is no such action on files");
}

}  // namespace

Json change_files(const std::shared_ptr<OpenVault>& vault, std::string_view action,
                  const Json& body, const std::stop_token& stop) {
  const auto access = user_access(vault);
  access->freshen(stop);
  Draft draft(*access);
  const std::string summary = draft_action(*vault, draft, action, body, stop);
  Json done = {{"summary", summary}, {"created", Json::array()}};
  if (draft.files().empty()) return done;
  for (const DraftedFile& file : draft.files()) {
    if (file.kind == DraftedFile::Kind::create) done["created"].push_back(file.path);
  }
  done["change"] = std::to_string(
      apply_draft(draft, {.author = kUser, .action = std::string(action), .summary = summary}));
  return done;
}

Json deleted_json(std::shared_ptr<OpenVault> vault) {
  const auto access = user_access(std::move(vault));
  Json files = Json::array();
  for (const TrashedFile& file : deleted_files(Draft(*access))) {
    files.push_back({{"path", file.path},
                     {"author", file.author},
                     {"at", file.time},
                     {"name_is_taken", file.name_is_taken}});
  }
  return {{"files", std::move(files)}};
}

Json arrangement_json(OpenVault& vault, std::span<const std::string_view> empty_folders) {
  const Arrangement arrangement =
      arrangement_from(read_arrangement(writable(vault.app().home(), vault)));
  Json pins = Json::array();
  for (const std::string& path : arrangement.pins) {
    std::error_code missing;
    const auto status = std::filesystem::status(vault.root() / path, missing);
    if (exists(status)) pins.push_back({{"path", path}, {"folder", is_directory(status)}});
  }
  return {{"empty_folders", empty_folders},
          {"pins", std::move(pins)},
          {"icons", arrangement.icons},
          {"orders", arrangement.orders}};
}

}  // namespace ibid
