#include "app/privacy/local_only.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "vault/ignore.h"
#include "vault/local_mark.h"

namespace ibid {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlaces = "local-only-places";
constexpr std::string_view kMarkText =
    "This folder is local-only: ibid gives nothing in it to a remote model or an MCP client.\n"
    "To lift that, use the folder's menu, or `ibid local-only remove FOLDER`.\n";

// The paths are joined by zero bytes, since a path need not be UTF-8.
void change_places(App& app, const std::function<void(std::vector<Path>&)>& change) {
  const FileLock lock = FileLock::take(app.home().data / "local-only.lock", {});
  std::vector<Path> places = local_only_places(app);
  change(places);
  std::string text;
  for (const Path& place : places) text.append(place.native()).push_back('\0');
  app.store().set_setting(kPlaces, "", text);
}

std::vector<Path> outermost(std::vector<Path> folders) {
  std::ranges::sort(folders);
  std::vector<Path> kept;
  for (Path& folder : folders) {
    if (kept.empty() || !lies_within(folder, kept.back())) kept.push_back(std::move(folder));
  }
  return kept;
}

}  // namespace

bool lies_within(const Path& path, const Path& folder) {
  return fold((path / "").native()).starts_with(fold((folder / "").native()));
}

std::vector<Path> local_only_places(App& app) {
  const std::string text = app.store().setting(kPlaces, "").value_or("");
  std::vector<Path> places;
  for (const std::string_view place : split(text, '\0')) {
    if (!place.empty()) places.emplace_back(place);
  }
  return places;
}

void remember_local_only(App& app, const Path& folder) {
  if (std::ranges::contains(local_only_places(app), folder)) return;
  change_places(app, [&](std::vector<Path>& places) { places.push_back(folder); });
}

std::vector<Path> local_only_folders(App& app, const Path& root) {
  std::vector<Path> found;
  const std::vector<Path> places = local_only_places(app);
  const auto is_closed = [&](const Path& folder) {
    if (has_local_only_mark(folder)) {
      remember_local_only(app, folder);
    } else if (std::ranges::none_of(places, [&](const Path& place) {
                 return lies_within(folder, place) && lies_within(place, folder);
               })) {
      return false;
    }
    found.push_back(folder);
    return true;
  };
  for (Path around = root; around.has_relative_path(); around = around.parent_path()) {
    is_closed(around);
  }
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code unknown;
    if (entry->is_symlink(unknown) || !entry->is_directory(unknown)) continue;
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == kPackagesFolder || is_closed(entry->path())) {
      entry.disable_recursion_pending();
    }
  }
  return outermost(std::move(found));
}

std::vector<Path> local_only_folders(App& app) {
  std::vector<Path> all;
  for (const VaultRecord& vault : app.store().vaults()) {
    all.append_range(local_only_folders(app, vault.root));
  }
  return outermost(std::move(all));
}

bool is_local_only(App& app, const Path& path) {
  std::error_code unknown;
  const Path target = weakly_canonical(path, unknown);
  for (Path around = target; around.has_relative_path(); around = around.parent_path()) {
    if (has_local_only_mark(around)) return true;
  }
  return std::ranges::any_of(local_only_places(app),
                             [&](const Path& place) { return lies_within(target, place); });
}

void set_local_only(App& app, const Path& folder, bool on) {
  std::error_code error;
  if (!is_directory(folder, error))
    fail(Fault::not_found, "there is no folder {}", folder.native());
  if (on) {
    if (!has_local_only_mark(folder)) replace_file(folder / kLocalOnlyMark, kMarkText);
    return remember_local_only(app, folder);
  }
  if (is_local_only(app, folder.parent_path())) {
    fail(Fault::conflict, "{} lies in a local-only folder; lift that, or move it out",
         folder.native());
  }
  fs::remove(folder / kLocalOnlyMark, error);
  if (error) fail(Fault::io, "cannot remove the mark in {}: {}", folder.native(), error.message());
  change_places(app, [&](std::vector<Path>& places) {
    std::erase_if(places, [&](const Path& place) {
      return lies_within(place, folder) && lies_within(folder, place);
    });
  });
}

}  // namespace ibid
