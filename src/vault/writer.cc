#include "vault/writer.h"

#include <algorithm>
#include <ranges>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"

namespace ibid {
namespace {

constexpr Millis kLongestWait{20'000};

FileLock take_lock(const WritableVault& vault) {
  // Without its folder, every file of the vault would seem to have been deleted.
  if (!is_present(vault.root)) fail(Fault::not_found, "the vault {} is gone", vault.root.native());
  make_private_folder(vault.data);
  for (const auto deadline = Clock::now() + kLongestWait; Clock::now() < deadline;) {
    if (auto lock = FileLock::try_take(vault.data / "write.lock")) return std::move(*lock);
    pause_for(Millis(2), {});
  }
  fail(Fault::timeout, "another ibid is still writing to {}; try again", vault.root.native());
}

std::string hash_of(const Path& file) {
  const auto bytes = read_file_if_present(file);
  return bytes ? content_hash(*bytes) : "";
}

Path restoring_draft(const Path& draft) { return Path(draft).replace_extension(".old"); }

}  // namespace

std::vector<Splice> reversal(const std::vector<Hunk>& hunks) {
  std::vector<Splice> splices;
  splices.reserve(hunks.size());
  for (const Hunk& hunk : hunks) {
    splices.push_back({hunk.start, hunk.start + hunk.inserted.size(), hunk.removed});
  }
  return splices;
}

void fail_changed(std::string_view path) {
  fail(Fault::conflict, "{} was changed or removed by something else; nothing was written", path);
}

Writer::Writer(const WritableVault& vault, Disk& disk)
    : root_(vault.root), disk_(disk), lock_(take_lock(vault)), journal_(vault.data, disk) {
  // Whoever began it held the lock, so it is dead or has given up.
  if (const auto entry = journal_.pending()) {
    reached_every_file(*entry) ? finish(*entry) : roll_back(*entry);
  }
}

Path Writer::draft_of(const JournalEntry& entry, const FileChange& file) const {
  // Hidden, so that no scan reads it, and short, since the file's own name may be the longest.
  return (root_ / file.path)
      .replace_filename(formatted(".ibid-{}-{:x}.new", entry.id, hash64(file.path)));
}

std::vector<Path> Writer::new_folders(const FileChange& file) const {
  std::vector<Path> innermost_first;
  Path folder = root_ / file.path;
  while (std::ssize(innermost_first) < file.new_folders) {
    innermost_first.push_back(folder = folder.parent_path());
  }
  return innermost_first;
}

std::string Writer::hash_now(const FileChange& file) const {
  const Path path = root_ / file.path;
  std::error_code unknown;
  return is_present(path) && !is_regular_file(path, unknown) ? "not a file" : hash_of(path);
}

void Writer::put_in_place(const Path& draft, const std::string& path, const std::string& old_hash,
                          bool removes) {
  const Path file = root_ / path;
  // Other programs do not take the lock, so this is the last thing before the rename.
  if (hash_of(file) != old_hash) fail_changed(path);
  if (removes) {
    disk_.remove_file(file);
  } else if (old_hash.empty()) {
    disk_.create(draft, file);
  } else {
    disk_.replace(draft, file);
  }
  disk_.sync_folder(file.parent_path());
}

std::int64_t Writer::write(JournalEntry entry, const std::vector<PlannedFile>& files) {
  for (const PlannedFile& file : files) entry.files.push_back(file.change);
  journal_.begin(entry);
  try {
    for (const auto& [file, bytes] : files) {
      if (file.hash_after.empty()) continue;
      for (const Path& folder : std::views::reverse(new_folders(file))) {
        if (is_present(folder)) continue;
        disk_.make_folder(folder);
        disk_.sync_folder(folder.parent_path());
      }
      disk_.write_draft(draft_of(entry, file), root_ / file.path, bytes);
    }
    for (const FileChange& file : entry.files) {
      put_in_place(draft_of(entry, file), file.path, file.hash_before, file.hash_after.empty());
    }
  } catch (const Error&) {
    try {
      roll_back(entry);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next writer goes on with it.
    }
    throw;
  }
  try {
    finish(entry);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next writer sees that it is made.
  }
  return entry.id;
}

void Writer::finish(const JournalEntry& entry) {
  for (const FileChange& file : entry.files) {
    if (!file.hash_after.empty()) continue;
    for (const Path& folder : new_folders(file)) disk_.remove_folder(folder);
  }
  journal_.finish(entry);
}

bool Writer::reached_every_file(const JournalEntry& entry) const {
  bool any_reached = false;
  for (const FileChange& file : entry.files) {
    const std::string hash = hash_now(file);
    if (is_present(draft_of(entry, file))) return false;
    if (hash == file.hash_before && hash != file.hash_after) return false;
    any_reached |= hash == file.hash_after;
  }
  return any_reached;
}

void Writer::roll_back(const JournalEntry& entry) {
  for (const FileChange& file : entry.files) {
    const Path path = root_ / file.path;
    const Path draft = restoring_draft(draft_of(entry, file));
    disk_.remove_file(draft);
    // A file whose draft is still there was never replaced, whatever it holds now.
    if (is_present(draft_of(entry, file)) || hash_now(file) != file.hash_after) continue;
    if (!file.hash_before.empty()) {
      const std::string bytes = read_file_if_present(path).value_or("");
      disk_.write_draft(draft, path, spliced(bytes, reversal(file.hunks)));
    }
    put_in_place(draft, file.path, file.hash_after, file.hash_before.empty());
  }
  for (const FileChange& file : entry.files) disk_.remove_file(draft_of(entry, file));
  for (const FileChange& file : entry.files) {
    for (const Path& folder : new_folders(file)) disk_.remove_folder(folder);
  }
  journal_.abandon(entry);
}

}  // namespace ibid
