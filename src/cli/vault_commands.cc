#include <map>
#include <nlohmann/json.hpp>

#include "app/insight/upkeep.h"
#include "app/vaults/open_vault.h"
#include "app/vaults/scans.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "document/describe.h"
#include "index/embedding_input.h"

namespace ibid::cli {
namespace {

// Attachments can run to thousands, so a long list shows only its start.
void tell_skipped(const std::vector<Skipped>& skipped) {
  constexpr std::size_t kShownPerReason = 25;
  std::map<std::string_view, std::size_t> counts;
  for (const Skipped& file : skipped) {
    if (++counts[file.reason] > kShownPerReason) continue;
    tell(formatted("Skipped {}: {}", file.path, file.reason));
  }
  for (const auto& [reason, count] : counts) {
    if (count <= kShownPerReason) continue;
    tell(formatted("Skipped {} more: {} (--json lists them all)",
                   count_of(count - kShownPerReason, ""), reason));
  }
}

Json skipped_json(const std::vector<Skipped>& skipped) {
  Json json = Json::array();
  for (const Skipped& file : skipped)
    json.push_back({{"path", file.path}, {"reason", file.reason}});
  return json;
}

// By its path from the current folder, or else from the vault.
std::uint32_t named_note(const OpenVault& vault, const Snapshot& snapshot,
                         const std::string& name) {
  auto note = snapshot.find(std::filesystem::weakly_canonical(std::filesystem::absolute(name))
                                .lexically_relative(vault.root())
                                .native());
  if (!note) note = snapshot.find(name);
  if (!note) fail(Fault::not_found, "{} is not a note in {}", name, vault.root().native());
  return *note;
}

Json describe_indexed(const Document& document) {
  Json json = describe(document);
  for (std::size_t i = 0; i < document.passages.size(); ++i) {
    json["passages"][i]["embedded"] = embedding_input(document, document.passages[i]);
    json["passages"][i]["vector_key"] = std::to_string(vector_key(document, document.passages[i]));
  }
  return json;
}

}  // namespace

int index(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  const Interrupt interrupt;
  const Monitor monitor = progress_monitor(interrupt.token());
  const Changes changes = vault.index().refresh_and_check(monitor);
  const Snapshot::Totals totals = vault.index().snapshot()->totals();
  const std::vector<Skipped> skipped = vault.index().skipped();
  if (!call.json) tell_skipped(skipped);

  Json json = {{"vault", vault.root().native()},
               {"notes", totals.notes},
               {"passages", totals.passages},
               {"added", changes.added},
               {"updated", changes.updated},
               {"removed", changes.removed},
               {"embedded", 0},
               {"skipped", skipped_json(skipped)},
               {"scans", Json::array()}};
  for (const UnreadScan& scan : unread_scans(*vault.index().snapshot())) {
    json["scans"].push_back({{"path", scan.path}, {"pages", scan.pages}});
    if (call.json) continue;
    tell(formatted("{} has {}, which `ibid ocr` makes searchable.", scan.path,
                   count_of(scan.pages, "scanned page")));
  }
  if (!call.keyword_only) {
    try {
      json["embedded"] = vault.build_vectors(monitor);
      if (const auto notice = vault.install_reranker(monitor)) {
        json["notices"] = {*notice};
        tell(*notice, Style::caution);
      }
    } catch (const Error& error) {
      if (error.fault() != Fault::unavailable && error.fault() != Fault::timeout) throw;
      json["notices"] = {keyword_only_notice(error)};
      tell(keyword_only_notice(error), Style::caution);
    }
  }
  if (!call.keyword_only || call.insights) {
    for (const std::string& notice : run_upkeep(vault, call.insights, monitor)) {
      json["notices"].push_back(notice);
      tell(notice, Style::caution);
    }
  }
  if (call.json) {
    print_json(json);
  } else {
    print(formatted("{} in {}: {} added, {} updated, {} removed, {} embedded.",
                    count_of(totals.notes, "note"), vault.root().native(),
                    count_of(changes.added, ""), count_of(changes.updated, ""),
                    count_of(changes.removed, ""), count_of(json["embedded"], "passage")));
  }
  return 0;
}

int ocr(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  const Interrupt interrupt;
  const Monitor monitor = progress_monitor(interrupt.token());
  vault.index().refresh(monitor);
  const auto snapshot = vault.index().snapshot();
  std::vector<std::string> paths;
  paths.reserve(call.notes.size());
  for (const std::string& name : call.notes) {
    paths.emplace_back(snapshot->path(named_note(vault, *snapshot, name)));
  }
  if (paths.empty()) {
    for (UnreadScan& scan : unread_scans(*snapshot)) paths.push_back(std::move(scan.path));
    if (paths.empty()) tell("No scan is waiting to be read.");
  }
  int status = 0;
  for (const std::string& path : paths) {
    try {
      const std::size_t pages = make_searchable(vault, path, monitor);
      call.json ? print_json({{"path", path}, {"pages", pages}})
                : print(formatted("{}: {} made searchable", path, count_of(pages, "page")));
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled || paths.size() == 1) throw;
      tell(formatted("{}: {}", path, error.what()), Style::bad);
      status = 1;
    }
  }
  return status;
}

int inspect(const Call& call) {
  App app(call.home);
  OpenVault vault(app, app.vault_root(call.vault));
  vault.index().refresh(progress_monitor());
  const auto snapshot = vault.index().snapshot();
  for (const std::string& name : call.notes) {
    const Json json =
        describe_indexed(snapshot->read(named_note(vault, *snapshot, name))->document);
    call.json ? print_json(json) : print(json.dump(2, ' ', false, Json::error_handler_t::replace));
  }
  return 0;
}

int vault_list(const Call& call) {
  for (const VaultRecord& vault : App(call.home).store().vaults()) {
    const bool present = std::filesystem::is_directory(vault.root);
    if (call.json) {
      print_json({{"vault", vault.root.native()}, {"present", present}});
    } else {
      print(vault.root.native() + (present ? "" : "  (missing)"));
    }
  }
  return 0;
}

int vault_forget(const Call& call) {
  App app(call.home);
  Path root = std::filesystem::weakly_canonical(std::filesystem::absolute(call.text));
  if (!root.has_filename()) root = root.parent_path();
  const auto vault = app.registered(root);
  if (!vault)
    fail(Fault::not_found, "{} is not among the vaults; see `ibid vault list`", call.text);
  app.forget(*vault);
  tell(formatted("Deleted the index and settings of {}; its notes are untouched.", root.native()));
  return 0;
}

}  // namespace ibid::cli
