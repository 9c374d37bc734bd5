#include "vault/plan.h"

#include "base/error.h"
#include "base/hash.h"
#include "vault/trash_can.h"

namespace ibid {
namespace {

// Of the deleted texts that one change keeps against the day when the trash is emptied.
constexpr std::uint64_t kKeptTextBytes = 40'000'000;

std::string folder_of(const std::string& path) { return Path(path).parent_path(); }

}  // namespace

Path location_of(const WritableVault& vault, const std::string& path) {
  return path == kArrangementPath ? vault.data / "arrangement" : vault.root / path;
}

Path ChangePlan::source_of(const File& file) const {
  return file.from.empty() ? file.trashed : location_of(vault_, file.from);
}

ChangePlan::File* ChangePlan::file_at(const std::string& path) {
  if (const auto known = at_.find(path); known != at_.end()) return known->second;
  std::error_code absent;
  if (path != kArrangementPath && !is_regular_file(vault_.root / path, absent)) return nullptr;
  return at_[path] = &files_.emplace_back(FileChange{.from = path, .to = path});
}

const std::string& ChangePlan::bytes(File& file) {
  if (file.after) return *file.after;
  if (file.before) return *file.before;
  return file.before.emplace(file.from == kArrangementPath
                                 ? read_arrangement(vault_)
                                 : read_file(source_of(file), kMaxReadBytes));
}

std::string ChangePlan::hash(const File& file) const {
  const auto& known = file.last_bytes();
  return known ? content_hash(*known) : fingerprint(source_of(file));
}

void ChangePlan::require_free(const std::string& path, const File* own) {
  const auto is_taken = [&](const std::string& name) {
    const auto known = at_.find(name);
    if (known == at_.end()) return is_present(vault_.root / name);
    return known->second != nullptr && known->second != own;
  };
  const std::string key = spelling_key(path);
  const auto planned = new_paths_.find(key);
  for (const std::string& name :
       {spellings_.of(path), planned == new_paths_.end() ? path : planned->second}) {
    if (is_taken(name)) fail(Fault::conflict, "{} already exists", name);
  }
  if (new_folders_.contains(key)) fail(Fault::conflict, "{} already exists", path);
}

void ChangePlan::put(File& file, const std::string& path) {
  file.to = path;
  at_[path] = &file;
  new_paths_[spelling_key(path)] = path;
}

void ChangePlan::take(File& file) {
  at_[file.to] = nullptr;
  file.left = std::exchange(file.to, "");
}

void ChangePlan::create(const std::string& path, std::string bytes) {
  require_free(path);
  make_folder(folder_of(path));
  put(files_.emplace_back(FileChange{.after = std::move(bytes)}), path);
}

void ChangePlan::move(File& file, const std::string& to) {
  require_free(to, &file);
  make_folder(folder_of(to));
  take(file);
  put(file, to);
}

void ChangePlan::erase(File& file) {
  take(file);
  file.is_trashed = false;
  gone_.emplace(file.left, &file);
}

void ChangePlan::trash(File& file) {
  erase(file);
  file.is_trashed = true;
}

bool ChangePlan::revive(const std::string& path, const std::string& hash) {
  for (auto [gone, end] = gone_.equal_range(path); gone != end; ++gone) {
    if (this->hash(*gone->second) != hash) continue;
    require_free(path);
    make_folder(folder_of(path));
    put(*gone->second, path);
    gone_.erase(gone);
    return true;
  }
  return false;
}

bool ChangePlan::restore(const Deletion& deletion) {
  for (const Path& place : journal_.places_of(deletion)) {
    if (used_trash_.contains(place) || fingerprint(place) != deletion.hash) continue;
    require_free(deletion.path);
    make_folder(folder_of(deletion.path));
    used_trash_.insert(place);
    put(files_.emplace_back(FileChange{.trashed = place}), deletion.path);
    return true;
  }
  if (deletion.has_text) create(deletion.path, journal_.text_of(deletion));
  return deletion.has_text;
}

void ChangePlan::make_folder(const std::string& path) {
  if (path.empty()) return;
  make_folder(folder_of(path));
  removed_folders_.erase(path);
  std::error_code absent;
  if (is_directory(vault_.root / path, absent)) return;
  if (is_present(vault_.root / path) || file_at(path) != nullptr) {
    fail(Fault::conflict, "{} is a file, not a folder", path);
  }
  new_folders_.try_emplace(spelling_key(path), path);
}

void ChangePlan::remove_folder(const std::string& path) { removed_folders_.insert(path); }

std::string ChangePlan::known_spelling(const std::string& folder) {
  if (folder.empty()) return folder;
  const auto planned = new_folders_.find(spelling_key(folder));
  if (planned != new_folders_.end()) return planned->second;
  return spellings_.of((known_spelling(folder_of(folder)) / Path(folder).filename()).native());
}

void ChangePlan::keep_text(File& file, std::uint64_t& room) const {
  if (file.after) return;
  std::error_code unknown;
  if (!file.before && file_size(source_of(file), unknown) <= room) {
    file.before = read_file(source_of(file));
  }
  if (!file.before) return;
  file.hash = content_hash(*file.before);
  if (file.before->size() > room || file.before->contains('\0')) {
    file.before.reset();
  } else {
    room -= file.before->size();
  }
}

JournalEntry ChangePlan::entry(Change about) {
  JournalEntry entry{.about = std::move(about)};
  std::uint64_t room = kKeptTextBytes;
  for (File& file : files_) {
    if (file.from.empty() && file.to.empty()) continue;
    if (file.before == file.after) file.after.reset();
    if (file.to.empty()) keep_text(file, room);
    if ((file.from.empty() || file.to.empty()) && file.hash.empty()) file.hash = hash(file);
    if (!file.to.empty() && !file.after) file.before.reset();
    if (file.from == file.to && !file.after) continue;
    if (file.to.empty() && file.is_trashed) {
      file.trashed = place_in_trash(vault_, source_of(file), used_trash_);
      used_trash_.insert(file.trashed);
    }
    entry.files.push_back(std::move(static_cast<FileChange&>(file)));
  }
  for (const auto& [key, folder] : new_folders_) entry.made_folders.insert(folder);
  entry.removed_folders = std::move(removed_folders_);
  return entry;
}

}  // namespace ibid
