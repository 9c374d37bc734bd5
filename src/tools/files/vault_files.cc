#include "tools/files/vault_files.h"

#include <dirent.h>

#include <deque>

#include "base/error.h"
#include "base/text.h"
#include "vault/ignore.h"

namespace ibid {
namespace {

// Build output can be of any size, and is walked for each rename.
constexpr std::size_t kMostIgnoredEntries = 50'000;

struct Folder {
  std::string path;
  IgnoreRules::Shared rules;
  bool ignored = false;
};

using Entry = std::pair<std::string, unsigned char>;

// None if the folder cannot be read.
std::vector<Entry> entries_of(const std::string& place) {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(place.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    Entry found(entry->d_name, entry->d_type);
    if (found.first == "." || found.first == "..") continue;
    if (found.second == DT_UNKNOWN) {
      std::error_code unknown;
      const auto status = std::filesystem::symlink_status(place + found.first, unknown);
      found.second = is_directory(status) ? DT_DIR : is_regular_file(status) ? DT_REG : DT_LNK;
    }
    entries.push_back(std::move(found));
  }
  return entries;
}

// As in a scan, an ignore file that cannot be read keeps all of its folder out.
void heed_ignore_files(Folder& folder, const std::string& place, std::span<const Entry> entries) {
  try {
    for (const std::string_view name : kIgnoreFiles) {
      if (!folder.ignored && std::ranges::contains(entries, name, &Entry::first)) {
        folder.rules = with_ignore_file(std::move(folder.rules), place, name);
      }
    }
  } catch (const Error&) {
    folder.ignored = true;
  }
}

void add_folders_of(const std::string& path, std::string_view top, VaultFiles& listed) {
  for (std::string folder = path; lies_in(folder, top) && folder != top;
       folder = parent_of(folder)) {
    listed.folders.insert(folder);
  }
}

VaultFiles files_on_disk(const Path& root, std::string_view top) {
  VaultFiles listed;
  std::size_t ignored_entries = 0;
  const std::string inside = root / "";
  // Breadth first, so that a limit cuts off the deepest.
  for (std::deque<Folder> waiting = {{"", rules_above(root)}}; !waiting.empty();) {
    Folder folder = std::move(waiting.front());
    waiting.pop_front();
    if (folder.ignored && ignored_entries > kMostIgnoredEntries) {
      listed.cut_short = true;
      continue;
    }
    const std::string place = inside + path_in(folder.path, "");
    const std::vector<Entry> entries = entries_of(place);
    heed_ignore_files(folder, place, entries);
    if (folder.ignored) ignored_entries += entries.size();
    for (const auto& [name, type] : entries) {
      std::string path = path_in(folder.path, name);
      const bool is_wanted = lies_in(path, top) && path != top;
      const bool is_folder = type == DT_DIR;
      if (!is_wanted && !(is_folder && lies_in(top, path))) continue;
      const bool ignored =
          folder.ignored || (folder.rules && folder.rules->ignores(place + name, is_folder));
      if (name.starts_with('.') || (is_folder ? name == kPackagesFolder : type != DT_REG)) {
        listed.untouched.insert(std::move(path));
      } else if (is_folder) {
        if (is_wanted && !ignored) listed.folders.insert(path);
        waiting.push_back({std::move(path), folder.rules, ignored});
      } else {
        (ignored ? listed.ignored : listed.files).insert(std::move(path));
      }
    }
  }
  return listed;
}

}  // namespace

bool lies_in(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::string parent_of(std::string_view path) {
  return std::string(path.contains('/') ? path.substr(0, path.rfind('/')) : "");
}

std::string path_in(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() ? "" : "/").append(name);
}

std::vector<const DraftedFile*> drafted_files(const Draft& draft) {
  std::vector<const DraftedFile*> files;
  if (draft.below() != nullptr) files = drafted_files(*draft.below());
  for (const DraftedFile& file : draft.files()) {
    if (file.path != kArrangementPath) files.push_back(&file);
  }
  return files;
}

VaultFiles files_in(const Draft& draft, std::string_view folder) {
  using enum DraftedFile::Kind;
  VaultFiles listed = files_on_disk(draft.vault().writable().root, folder);
  for (const DraftedFile* file : drafted_files(draft)) {
    if (file->kind == move || file->kind == remove) listed.files.erase(file->path);
    if (file->kind == remove_folder) listed.folders.erase(file->path);
    if (file->kind == make_folder) add_folders_of(file->path, folder, listed);
    const std::string& arrival = file->kind == move ? file->to : file->path;
    if ((file->kind == move || file->kind == create || file->kind == restore) &&
        lies_in(arrival, folder)) {
      listed.files.insert(arrival);
      add_folders_of(parent_of(arrival), folder, listed);
    }
  }
  return listed;
}

bool has_folder(const Draft& draft, const std::string& path) {
  using enum DraftedFile::Kind;
  std::error_code missing;
  bool is_there = is_directory(draft.vault().writable().root / path, missing);
  for (const DraftedFile* file : drafted_files(draft)) {
    if (file->kind == remove_folder) {
      is_there &= file->path != path;
    } else if (file->kind == make_folder) {
      is_there |= lies_in(file->path, path);
    } else if (file->kind != remove) {
      is_there |= lies_in(parent_of(file->kind == move ? file->to : file->path), path);
    }
  }
  return is_there;
}

}  // namespace ibid
