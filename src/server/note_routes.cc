#include <unistd.h>

#include <nlohmann/json.hpp>

#include "app/changes/files.h"
#include "app/vaults/editing.h"
#include "app/vaults/live_vault.h"
#include "app/vaults/note_search.h"
#include "app/vaults/scans.h"
#include "app/vaults/starters.h"
#include "app/vaults/workspace.h"
#include "document/describe.h"
#include "document/extract.h"
#include "document/view.h"
#include "retrieval/links.h"
#include "server/media_types.h"
#include "server/workspace_routes.h"
#include "vault/exclusions.h"
#include "vault/folders.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kUsualLimit = 20;
constexpr std::size_t kMaxLimit = 200;
constexpr std::size_t kMaxTargets = 20'000;

std::shared_ptr<LiveVault> vault_of(Workspace& workspace, const Request& request) {
  return workspace.live_vault(request.parameter("id"));
}

std::vector<std::string> vault_ids(Workspace& workspace, const Request& request) {
  std::vector<std::string> ids = request.values("vault");
  if (ids.empty()) {
    for (const auto& vault : workspace.vaults()) ids.push_back(vault->id());
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

std::size_t limit_of(const Request& request) {
  return std::clamp<std::size_t>(request.number("limit", kUsualLimit), 1, kMaxLimit);
}

// After the front matter, or the `key:: value` lines that open the note.
std::uint32_t body_start(const Document& document) {
  if (document.front_matter) return document.front_matter->end;
  std::uint32_t start = 0;
  for (const Block& block : document.blocks) {
    if (block.kind != BlockKind::property || block.lists > 0) break;
    start = block.range.end;
  }
  return start;
}

Json note_json(const OpenVault& vault, const Note& note) {
  const Document& document = note.document;
  Json json = {{"vault", vault.id()},
               {"path", note.path},
               {"title", document.title},
               {"format", name_of(document.format)},
               {"text", document.text},
               {"hash", note.hash},
               {"body_start", body_start(document)},
               {"properties", Json::array()},
               {"saved_answer", is_saved_answer(document)}};
  for (const Property& property : document.properties) {
    if (!property.of_note) continue;
    json["properties"].push_back({{"name", property.name}, {"values", property.values}});
  }
  if (Json view = view_of(document); !view.is_null()) json["view"] = std::move(view);
  if (!document.page_starts.empty()) json["pages"] = document.page_starts.size();
  if (!document.scanned_pages.empty()) json["scan"] = {{"pages", document.scanned_pages.size()}};
  if (is_extracted(note.path)) {
    json["read_only"] = "PDF and Word files cannot be edited here.";
  } else if (document.transcoded) {
    json["read_only"] = "The file is not in UTF-8, and saving would change its encoding.";
  } else if (access((vault.root() / note.path).c_str(), W_OK) != 0) {
    json["read_only"] = "The file is write-protected.";
  }
  return json;
}

Json tree(Workspace& workspace, const Request& request) {
  const auto live = vault_of(workspace, request);
  const auto snapshot = live->vault().index().snapshot();
  std::vector<std::string_view> paths;
  for (std::uint32_t note = 0; note < snapshot->note_slots(); ++note) {
    if (snapshot->is_live(note)) paths.push_back(snapshot->path(note));
  }
  Json checks = Json::object();
  for (const auto& [path, state] : live->saved_answers().states()) checks[path] = name_of(state);
  Json skipped = Json::array();
  std::vector<std::string_view> empty_folders;
  const std::vector<Skipped> left_out = live->vault().index().skipped();
  for (const Skipped& file : left_out) {
    if (file.reason == kEmptyFolder) {
      empty_folders.emplace_back(file.path.data(), file.path.size() - 1);
    } else if (is_memory_note(file.path)) {
      paths.emplace_back(file.path);
    } else {
      skipped.push_back({{"path", file.path}, {"reason", file.reason}});
    }
  }
  std::ranges::sort(paths);
  Json scans = Json::array();
  for (const UnreadScan& scan : unread_scans(*snapshot)) {
    scans.push_back({{"path", scan.path}, {"pages", scan.pages}});
  }
  return {{"notes", paths},
          {"checks", std::move(checks)},
          {"skipped", std::move(skipped)},
          {"scans", std::move(scans)},
          {"arrangement", arrangement_json(live->vault(), empty_folders)}};
}

Json read_note(Workspace& workspace, const Request& request) {
  const auto live = vault_of(workspace, request);
  return note_json(live->vault(), *live->vault().read_note(request.required("path")));
}

Json write_note(Workspace& workspace, const Request& request) {
  const auto live = vault_of(workspace, request);
  const std::string path = request.required("path");
  const Json body = request.json();
  const auto& text = body.at("text").get_ref<const std::string&>();
  const Home& home = workspace.app().home();
  const auto saved = body.at("hash").is_null() ? create_note(home, live->vault(), path, text)
                                               : save_note(home, live->vault(), path, text,
                                                           body["hash"].get<std::string>());
  live->settle(request.stop);
  return note_json(live->vault(), *saved);
}

FileReply media_file(Workspace& workspace, const Request& request) {
  const std::string path = request.required("path");
  const Path file = checked_path(vault_of(workspace, request)->vault().root(), path);
  std::string type = media_type(file.native());
  if (!type.starts_with("image/") && !type.starts_with("audio/") && !type.starts_with("video/")) {
    fail(Fault::usage, "{} is not an image, a sound or a video", path);
  }
  if (!std::filesystem::is_regular_file(file)) fail(Fault::not_found, "there is no file {}", path);
  return {file, std::move(type)};
}

Json resolve(Workspace& workspace, const Request& request) {
  const Json body = request.json();
  const auto targets = body.at("targets").get<std::vector<std::string>>();
  if (targets.size() > kMaxTargets) fail(Fault::limit, "at most {} targets a call", kMaxTargets);
  const std::string from = body.value("from", "");
  const auto names = vault_of(workspace, request)->names();
  Json paths = Json::array();
  for (const std::string& target : targets) {
    const NoteEntry* file = names->resolve(from, target);
    paths.push_back(file != nullptr ? Json(file->path) : Json());
  }
  return {{"paths", std::move(paths)}};
}

Json backlinks(Workspace& workspace, const Request& request) {
  const auto live = vault_of(workspace, request);
  const Backlinks found = find_backlinks(live->vault().root(), *live->vault().index().snapshot(),
                                         *live->names(), request.required("path"), kMaxLimit);
  Json blocks = Json::array();
  for (const Span& block : found.blocks) blocks.push_back(span_json(block, workspace));
  return {{"backlinks", std::move(blocks)}, {"total", found.total}};
}

Json starters(Workspace& workspace, const Request& request) {
  const auto live = vault_of(workspace, request);
  const Starters found =
      find_starters(live->vault(), *live->names(), request.value("path"), today());
  Json json = {
      {"questions", found.questions}, {"prompts", Json::array()}, {"on_this_day", Json::array()}};
  for (const SavedPrompt& prompt : found.prompts) {
    json["prompts"].push_back(
        {{"name", prompt.name}, {"path", prompt.path}, {"text", prompt.text}});
  }
  for (const NoteEntry& note : found.on_this_day) {
    json["on_this_day"].push_back(
        {{"path", note.path}, {"title", note.title}, {"date", note.date}});
  }
  if (found.random) json["random"] = *found.random;
  return json;
}

Json names(Workspace& workspace, const Request& request) {
  const std::size_t limit = limit_of(request);
  std::multimap<std::pair<int, std::int64_t>, Json, std::greater<>> ranked;
  for (const std::string& id : vault_ids(workspace, request)) {
    const auto names = workspace.live_vault(id)->names();
    for (const auto [note, score] : names->find(request.value("q").value_or(""), limit)) {
      ranked.emplace(std::pair(score, note->written),
                     Json{{"vault", id}, {"path", note->path}, {"title", note->title}});
    }
  }
  Json notes = Json::array();
  for (auto& [rank, note] : ranked) {
    if (notes.size() < limit) notes.push_back(std::move(note));
  }
  return {{"notes", std::move(notes)}};
}

Json search(Workspace& workspace, const Request& request) {
  std::vector<std::shared_ptr<OpenVault>> vaults;
  for (const std::string& id : vault_ids(workspace, request)) vaults.push_back(workspace.vault(id));
  const ShownHits found = search_notes(workspace.app().home(), vaults,
                                       {.text = request.required("q"),
                                        .folder = request.value("folder").value_or(""),
                                        .limit = limit_of(request),
                                        .typing = request.number("typing", 0) != 0},
                                       request.stop);
  Json hits = Json::array();
  for (const ShownHit& hit : found.hits) {
    Json& json = hits.emplace_back(span_json(hit.snippet, workspace));
    json["score"] = hit.score;
    json["marks"] = hit.marks;
  }
  return {{"hits", std::move(hits)}, {"notices", found.notices}};
}

}  // namespace

void add_note_routes(Router& router, Workspace& workspace) {
  const auto add = [&](const char* method, const char* pattern,
                       Json (*call)(Workspace&, const Request&)) {
    router.json(method, pattern, std::bind_front(call, std::ref(workspace)));
  };
  add("GET", "/api/vaults/:id/tree", tree);
  add("GET", "/api/vaults/:id/note", read_note);
  add("PUT", "/api/vaults/:id/note", write_note);
  router.file("/api/vaults/:id/file", std::bind_front(media_file, std::ref(workspace)));
  add("POST", "/api/vaults/:id/resolve", resolve);
  add("GET", "/api/vaults/:id/backlinks", backlinks);
  add("GET", "/api/vaults/:id/starters", starters);
  add("GET", "/api/names", names);
  add("GET", "/api/search", search);
  add_document_routes(router, workspace);
}

}  // namespace ibid
