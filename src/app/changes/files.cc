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

std::string draft_action(Draft& draft, std::string_view action, const Json& body,
                         const std::stop_token& stop) {
  if (action == "move") {
    std::vector<Relocation> relocations;
    for (const Json& move : body.at("moves")) {
      relocations.push_back({exactly(draft, text_at(move, "from")), text_at(move, "to")});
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

// Those with no file at any depth. One that holds only attachments would seem empty and not be.
std::vector<std::string> empty_folders(const Path& root) {
  if (std::error_code missing; !is_directory(root, missing)) return {};
  const VaultFiles all = files_on_disk(root, "", false);
  const auto has_below = [](const std::set<std::string>& paths, const std::string& folder) {
    const auto first = paths.lower_bound(folder + '/');
    return first != paths.end() && lies_in(*first, folder);
  };
  std::vector<std::string> empty;
  for (const std::string& folder : all.folders) {
    if (!has_below(all.files, folder) && !has_below(all.untouched, folder)) empty.push_back(folder);
  }
  return empty;
}

}  // namespace

Json change_files(std::shared_ptr<OpenVault> vault, std::string_view action, const Json& body,
                  const std::stop_token& stop) {
  const auto access = user_access(std::move(vault));
  access->freshen(stop);
  Draft draft(*access);
  const std::string summary = draft_action(draft, action, body, stop);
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

Json arrangement_json(OpenVault& vault) {
  const Arrangement arrangement =
      arrangement_from(read_arrangement(writable(vault.app().home(), vault)));
  Json pins = Json::array();
  for (const std::string& path : arrangement.pins) {
    std::error_code missing;
    const auto status = std::filesystem::status(vault.root() / path, missing);
    if (exists(status)) pins.push_back({{"path", path}, {"folder", is_directory(status)}});
  }
  return {{"empty_folders", empty_folders(vault.root())},
          {"pins", std::move(pins)},
          {"icons", arrangement.icons},
          {"orders", arrangement.orders}};
}

}  // namespace ibid
