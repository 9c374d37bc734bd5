#include "vault/baseline_comparison.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "vault/paths.h"
#include "vault/trash_can.h"
#include "vault/writer.h"

namespace ibid {
namespace {

// Undo puts a file that came from the trash back there, where it would erase a new one. So one that
// somebody else made at the same time is not lost.
constexpr const char* kFromElsewhere = "elsewhere";
constexpr std::size_t kKeptTextBytes = 2'000'000;

bool is_hidden(const std::string& path) { return path.starts_with('.') || path.contains("/."); }

std::string summary_of(const JournalEntry& entry) {
  std::map<std::string_view, std::size_t> counts;
  for (const FileChange& file : entry.files) {
    ++counts[file.from.empty()      ? "created"
             : file.to.empty()      ? "deleted"
             : file.from == file.to ? "changed"
                                    : "moved"];
  }
  if (counts.empty()) return "changed folders";
  if (const FileChange& file = entry.files[0]; entry.files.size() == 1 && !file.unseen) {
    return formatted("{} {}", counts.begin()->first, file.from.empty() ? file.to : file.from);
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verb, count] : counts) {
    parts.push_back(formatted("{} {}", verb, count_of(count, "file")));
  }
  return join(parts, ", ");
}

}  // namespace

Baseline::Comparison::Comparison(Baseline& baseline, const Listing& was, Listing now)
    : baseline_(baseline), vault_(baseline.vault_) {
  // The files that have gone, by what another path would show if one were moved there.
  std::map<std::string, File> gone;
  std::multimap<std::string, std::string> by_likeness;
  for (const auto& [path, file] : was.files) {
    if (const auto still = now.files.extract(path)) {
      add_edit(path, file, still.mapped());
    } else if (is_hidden(path)) {
      beyond_undo_.push_back(path);
    } else {
      gone.emplace(path, file);
      by_likeness.emplace(file.hash.empty() ? std::to_string(file.identity) : file.hash, path);
    }
  }
  std::vector<FileChange> arrivals;
  for (const auto& [path, file] : now.files) {
    auto moved = by_likeness.find(std::to_string(file.identity));
    std::string hash;
    try {
      if (moved == by_likeness.end() && !is_hidden(path) && !file.is_placeholder) {
        hash = fingerprint(vault_.root / path);
        moved = by_likeness.find(hash);
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is then beyond undo.
    }
    if (moved != by_likeness.end() && !is_hidden(path) && is_free(moved->second)) {
      arrivals.push_back({.from = moved->second, .to = path});
      gone.erase(moved->second);
      by_likeness.erase(moved);
    } else if (hash.empty()) {
      beyond_undo_.push_back(path);
    } else {
      arrivals.push_back({.to = path, .trashed = vault_.data / kFromElsewhere, .hash = hash});
    }
  }
  // Undo goes backwards, and a new name may differ from an old one in letter case alone.
  for (const auto& [path, file] : gone) add_deletion(path, file);
  entry_.files.append_range(std::move(arrivals));
  const auto only_in = [](const Listing& one, const Listing& other, std::set<std::string>& into) {
    std::ranges::set_difference(one.folders, other.folders, std::inserter(into, into.end()));
  };
  only_in(now, was, entry_.made_folders);
  only_in(was, now, entry_.removed_folders);
  std::erase_if(entry_.removed_folders, [&](const std::string& path) { return !is_free(path); });
}

// False if something of another kind stands in the way, or the place cannot be looked at.
bool Baseline::Comparison::is_free(const std::string& path) const {
  using std::filesystem::file_type;
  std::error_code absent;
  const file_type type = symlink_status(vault_.root / path, absent).type();
  // On a disk that is blind to letter case, a file is still found under its old spelling.
  if (type != file_type::not_found && type != file_type::regular) return false;
  for (Path part = Path(path).parent_path(); !part.empty(); part = part.parent_path()) {
    const file_type above = symlink_status(vault_.root / part, absent).type();
    if (above != file_type::not_found && above != file_type::directory) return false;
  }
  return true;
}

void Baseline::Comparison::add_edit(const std::string& path, const File& was, const File& now) {
  if (was.stamp != 0 && was.stamp == now.stamp) return;
  if (was.copy == Copy::none) {
    if (was.identity != now.identity) beyond_undo_.push_back(path);
    return;
  }
  if (now.is_placeholder) return;
  std::string after;
  try {
    after = read_file(vault_.root / path, kMaxReadBytes);
  } catch (const Error&) {
    return beyond_undo_.push_back(path);
  }
  if (content_hash(after) == was.hash) return;
  entry_.files.push_back(
      {.from = path, .to = path, .before = baseline_.bytes_of(path), .after = std::move(after)});
}

void Baseline::Comparison::add_deletion(const std::string& path, const File& was) {
  if (was.copy == Copy::none) return beyond_undo_.push_back(path);
  std::string bytes = baseline_.bytes_of(path);
  // Its own folder may have gone too.
  const Path trashed = place_in_trash(vault_, vault_.root / Path(path).filename(), {});
  Disk disk;
  if (const auto label = trash_label(trashed)) {
    disk.write_draft(*label, *label, trash_label_text(trashed, vault_.root / path));
  }
  disk.write_draft(trashed, trashed, bytes);
  chmod(trashed.c_str(), static_cast<mode_t>(was.mode));
  if (!is_free(path)) return beyond_undo_.push_back(path);
  FileChange& file =
      entry_.files.emplace_back(FileChange{.from = path, .trashed = trashed, .hash = was.hash});
  if (bytes.size() <= kKeptTextBytes && !bytes.contains('\0')) {
    file.before = std::move(bytes);
  } else {
    disk.sync({&trashed, 1});
  }
}

bool Baseline::Comparison::record(std::string_view mark, Writer& writer) {
  if (entry_.files.empty() && entry_.made_folders.empty() && entry_.removed_folders.empty()) {
    return false;
  }
  PathChecker paths(vault_.root);
  for (FileChange& file : entry_.files) {
    file.unseen = !paths.is_open(file.from.empty() ? file.to : file.from);
  }
  const std::size_t end = mark.find('\n');
  entry_.about = {.author = "assistant",
                  .action = "agent",
                  .task = std::string(mark.substr(0, end)),
                  .summary = formatted("{} {}", mark.substr(end + 1), summary_of(entry_))};
  writer.record(std::move(entry_));
  return true;
}

}  // namespace ibid
