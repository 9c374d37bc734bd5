#include "vault/change_set.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "vault/paths.h"
#include "vault/writer.h"

namespace ibid {
namespace {

constexpr std::size_t kContextBytes = 48;

// The same for two names that some file system takes for one.
std::string name_key(std::string_view name) {
  if (std::ranges::all_of(name, is_ascii)) return ascii_lower(name);
  UErrorCode status = U_ZERO_ERROR;
  std::string key;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(name), status)
      .toUTF8String(key);
}

// What a link leads to is changed, not the link.
std::string resolved(const Path& root, std::string_view path) {
  return checked_path(root, path).lexically_relative(root);
}

PlannedFile plan_splices(const std::string& path, const std::optional<std::string>& old_bytes,
                         std::span<const Splice> splices) {
  const std::string_view before = old_bytes ? std::string_view(*old_bytes) : "";
  PlannedFile file{.bytes = spliced(before, splices)};
  file.change = {path, old_bytes ? content_hash(before) : "", content_hash(file.bytes)};
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const Splice& splice : splices) {
    const std::size_t start = splice.start + added - removed;
    const std::size_t lead = std::min(start, kContextBytes);
    file.change.hunks.push_back(
        {start, std::string(before.substr(splice.start, splice.end - splice.start)), splice.text,
         file.bytes.substr(start - lead, lead),
         file.bytes.substr(start + splice.text.size(), kContextBytes)});
    added += splice.text.size();
    removed += splice.end - splice.start;
  }
  return file;
}

PlannedFile plan(const Path& root, const CreateFile& create) {
  const std::string path = resolved(root, create.path);
  const std::string spelled = existing_spelling(root, path);
  if (is_present(root / spelled)) fail(Fault::conflict, "{} already exists", spelled);
  if (spelled != path) {
    fail(Fault::conflict, "its folder exists in another letter case; name it {}", spelled);
  }
  const Splice all{.text = create.bytes};
  PlannedFile planned = plan_splices(path, std::nullopt, {&all, 1});
  for (Path at = root / path; !is_present(at = at.parent_path());) ++planned.change.new_folders;
  return planned;
}

PlannedFile plan(const Path& root, const EditFile& edit) {
  const std::string path = resolved(root, edit.path);
  const auto bytes = read_file_if_present(root / path);
  if (!bytes || content_hash(*bytes) != edit.hash) fail_changed(edit.path);
  return plan_splices(path, bytes, edit.splices);
}

// Where the hunk is in a file that has changed, if it and what was around it are there just once.
std::optional<std::size_t> find_again(const Hunk& hunk, std::string_view bytes) {
  const std::string whole = hunk.lead + hunk.inserted + hunk.trail;
  const std::size_t at = bytes.find(whole);
  if (at == std::string_view::npos || bytes.find(whole, at + 1) != std::string_view::npos) {
    return std::nullopt;
  }
  // What touched an end of the file must still do so, or a later addition would lose its footing.
  if (hunk.lead.empty() && at != 0) return std::nullopt;
  if (hunk.trail.empty() && at + whole.size() != bytes.size()) return std::nullopt;
  return at + hunk.lead.size();
}

PlannedFile plan_reversal(const Path& root, FileChange made) {
  const auto refuse = [&] {
    fail(Fault::conflict, "{} has been changed there since; undoing would lose that", made.path);
  };
  if (resolved(root, made.path) != made.path) refuse();
  const auto bytes = read_file_if_present(root / made.path);
  const bool untouched = (bytes ? content_hash(*bytes) : "") == made.hash_after;
  if (!untouched) {
    if (!bytes || made.hash_before.empty() || made.hash_after.empty()) refuse();
    std::size_t earliest = 0;
    for (Hunk& hunk : made.hunks) {
      const auto start = find_again(hunk, *bytes);
      if (!start || *start < earliest) refuse();
      hunk.start = *start;
      earliest = *start + hunk.inserted.size();
    }
  }
  PlannedFile planned = plan_splices(made.path, bytes, reversal(made.hunks));
  if (made.hash_before.empty()) planned.change.hash_after.clear();
  planned.change.new_folders = made.new_folders;
  return planned;
}

}  // namespace

std::int64_t apply_change(const ChangeSet& change, Disk& disk) {
  Writer writer(change.vault, disk);
  std::vector<PlannedFile> files;
  std::set<std::string> names;
  for (const auto& operation : change.operations) {
    files.push_back(
        std::visit([&](const auto& one) { return plan(change.vault.root, one); }, operation));
    if (!names.insert(name_key(files.back().change.path)).second) {
      fail(Fault::usage, "this change names {} twice", files.back().change.path);
    }
  }
  return writer.write({.author = change.author, .action = change.action}, files);
}

void revert_change(const WritableVault& vault, std::int64_t id, const std::string& author,
                   Disk& disk) {
  Writer writer(vault, disk);
  std::optional<JournalEntry> made = writer.journal().find(id);
  if (!made) fail(Fault::not_found, "that change is unknown, or too old to undo");
  if (made->state == JournalEntry::State::undone) {
    fail(Fault::conflict, "that change has already been undone");
  }
  std::vector<PlannedFile> files;
  files.reserve(made->files.size());
  for (FileChange& file : made->files) files.push_back(plan_reversal(vault.root, std::move(file)));
  writer.write({.author = author, .action = "undo", .undoes = id}, files);
}

void settle_changes(const WritableVault& vault, Disk& disk) {
  if (is_present(vault.data)) const Writer settling(vault, disk);
}

std::string existing_spelling(const Path& root, std::string_view path) {
  Path spelled;
  for (const std::string_view part : split(path, '/')) {
    const std::string key = name_key(part);
    Path name = part;
    std::error_code absent;
    for (const Path& entry : std::filesystem::directory_iterator(root / spelled, absent)) {
      if (name_key(entry.filename().native()) != key) continue;
      name = entry.filename();
      if (name == part) break;
    }
    spelled /= name;
  }
  return spelled;
}

}  // namespace ibid
