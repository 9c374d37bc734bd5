#include "tools/draft.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/credentials.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/scanning.h"
#include "vault/exclusions.h"
#include "vault/local_mark.h"
#include "vault/merge.h"
#include "vault/paths.h"

namespace ibid {
namespace {

using Kind = DraftedFile::Kind;

constexpr std::size_t kSuggestions = 5;
constexpr std::size_t kNamesakes = 50;

std::string_view bare(std::string_view name) {
  name = trim(name);
  if (name.starts_with("[[") && name.ends_with("]]")) name = name.substr(2, name.size() - 4);
  if (name.starts_with("./")) name.remove_prefix(2);
  if (name.starts_with('/')) name.remove_prefix(1);
  if (name.ends_with('/')) name.remove_suffix(1);
  return name;
}

bool is_text(std::string_view bytes) { return is_utf8(bytes) && !bytes.contains('\0'); }
bool is_written_by_ibid(std::string_view path) { return format_of(path) && !is_extracted(path); }

bool goes_by(const NoteEntry& note, const std::string& folded) {
  const Path path = note.path;
  return std::ranges::any_of(std::array{note.path, Path(path).replace_extension().native(),
                                        path.filename().native(), path.stem().native(), note.title},
                             [&](const std::string& name) { return fold(name) == folded; });
}

std::optional<std::string> disk_bytes(const WritableVault& vault, const std::string& path) {
  if (path == kArrangementPath) return read_arrangement(vault);
  std::error_code missing;
  if (!is_regular_file(vault.root / path, missing)) return std::nullopt;
  return read_file(vault.root / path, segment_format::kMaxNoteBytes);
}

[[noreturn]] void fail_overtaken(const DraftedFile& file) {
  fail(Fault::conflict, "{} has been changed in the same place meanwhile; nothing was written",
       file.unseen ? "a note" : file.path);
}

EditFile edit_of(const DraftedFile& file, const WritableVault& vault) {
  const auto now = disk_bytes(vault, file.path);
  if (!now) fail_overtaken(file);
  const auto bytes = now == file.before ? file.after : merged(*file.before, *file.after, *now);
  if (!bytes) fail_overtaken(file);
  return {file.path, content_hash(*now), splices_between(*now, *bytes), file.unseen};
}

Operation operation_of(const DraftedFile& file, const WritableVault& vault) {
  switch (file.kind) {
    case Kind::create:
      return CreateFile{file.path, *file.after};
    case Kind::edit:
      return edit_of(file, vault);
    case Kind::move: {
      EditFile edit = file.after ? edit_of(file, vault) : EditFile();
      return MoveFile{file.path, file.to, std::move(edit.hash), std::move(edit.splices)};
    }
    case Kind::remove:
      return TrashFile{file.path, file.before ? content_hash(*file.before) : ""};
    case Kind::restore:
      return RestoreFile{file.path};
    case Kind::make_folder:
      return MakeFolder{file.path};
    case Kind::remove_folder:
      return RemoveFolder{file.path};
  }
  std::unreachable();
}

}  // namespace

std::string Draft::checked(std::string_view path) const {
  const Path& root = vault_.writable().root;
  path = trim(path);
  if (const std::string inside = root / ""; path.starts_with(inside)) {
    path.remove_prefix(inside.size());
  }
  path = bare(path);
  std::string resolved = checked_path(root, path).lexically_relative(root);
  if (vault_.is_closed(path) || vault_.is_closed(resolved)) {
    fail(Fault::usage, "cannot use {}: it is closed to tools", path);
  }
  return resolved;
}

Draft::Whereabouts Draft::locate(const std::string& path) const {
  using enum Whereabouts::Kind;
  const auto place = places_.find(path);
  if (place == places_.end()) return below_ ? below_->locate(path) : Whereabouts{on_disk, path};
  const DraftedFile& file = files_[place->second];
  if (file.kind == Kind::remove || (file.kind == Kind::move && file.to != path)) return {gone};
  if (file.after) return {drafted, "", &*file.after};
  return below_ ? below_->locate(file.path) : Whereabouts{on_disk, file.path};
}

bool Draft::has_file(std::string_view path) const {
  const Whereabouts where = locate(checked(path));
  std::error_code missing;
  return where.kind == Whereabouts::Kind::on_disk
             ? is_regular_file(vault_.writable().root / where.disk_path, missing)
             : where.kind == Whereabouts::Kind::drafted;
}

std::string Draft::find(std::string_view name) const {
  std::string path = checked(name);
  if (has_file(path)) return path;
  if (has_file(path + ".md")) return checked(path + ".md");
  const auto names = vault_.names();
  const std::string folded = fold(path);
  std::vector<std::string> namesakes;
  std::vector<std::string> close;
  for (const NoteNames::Match& match : names->find(Path(path).stem().native(), kNamesakes)) {
    if (vault_.is_closed(match.note->path)) continue;
    if (locate(match.note->path).kind == Whereabouts::Kind::gone) continue;
    (goes_by(*match.note, folded) ? namesakes : close).push_back(match.note->path);
  }
  if (namesakes.size() == 1) return checked(namesakes.front());
  if (!namesakes.empty()) {
    fail(Fault::not_found, "several notes go by {}; give one path: {}", path,
         join(namesakes, ", "));
  }
  close.resize(std::min(close.size(), kSuggestions));
  fail(Fault::not_found, "there is no note {}{}", path,
       close.empty() ? "" : "; these are close: " + join(close, ", "));
}

std::shared_ptr<const Note> Draft::note(std::string_view name) const {
  const std::string path = find(name);
  const Whereabouts where = locate(path);
  if (where.bytes != nullptr) return vault_.note_from(path, *where.bytes);
  if (where.disk_path == path || is_extracted(path)) return vault_.read_note(where.disk_path);
  return vault_.note_from(path, own_bytes(path).value_or(""));
}

std::shared_ptr<const Note> Draft::editable(std::string_view name) const {
  auto found = note(name);
  if (!is_written_by_ibid(found->path)) {
    fail(Fault::usage, "{} is not a kind of file that ibid edits", found->path);
  }
  if (found->document.transcoded) {
    fail(Fault::usage, "{} is not UTF-8 text, so ibid leaves it alone", found->path);
  }
  return found;
}

std::optional<std::string> Draft::drafted_twin(const std::string& path) const {
  const std::string lower = ascii_lower(path);
  for (const auto& [other, place] : places_) {
    if (other.size() == path.size() && ascii_lower(other) == lower &&
        locate(other).kind != Whereabouts::Kind::gone) {
      return other;
    }
  }
  return below_ ? below_->drafted_twin(path) : std::nullopt;
}

std::string Draft::free_path(std::string_view path, std::string_view own_path) const {
  const Path& root = vault_.writable().root;
  const Path wanted = checked(path);
  const std::string taken = existing_spelling(root, wanted.native());
  std::string spelled = checked(Path(taken).replace_filename(wanted.filename()).native());
  const auto twin = drafted_twin(spelled);
  const bool on_disk = is_present(root / taken) && locate(taken).kind != Whereabouts::Kind::gone;
  if ((on_disk && taken != own_path) || (twin && twin != own_path) || spelled == own_path) {
    fail(Fault::conflict, "{} already exists; choose another name, or edit it",
         twin.value_or(taken));
  }
  return spelled;
}

DraftedFile& Draft::add(DraftedFile file) {
  if (!places_.try_emplace(file.path, files_.size()).second) {
    fail(Fault::usage, "one step cannot do two things to {}", file.path);
  }
  return files_.emplace_back(std::move(file));
}

std::string Draft::unmasked(std::string bytes, std::string_view before) const {
  if (!vault_.serves_model() || find_masks(bytes).empty()) return bytes;
  bytes = unmask_credentials(bytes, before);
  auto old = std::ranges::to<std::multiset>(find_masks(before));
  for (const std::string_view mask : find_masks(bytes)) {
    if (old.extract(mask)) continue;
    fail(Fault::usage, "{} stands for a secret that is not in this note; leave its line alone",
         mask);
  }
  return bytes;
}

std::string Draft::create(std::string_view path, std::string bytes) {
  bytes = unmasked(std::move(bytes), "");
  std::string spelled = free_path(path, "");
  if (!is_written_by_ibid(spelled)) {
    fail(Fault::usage, "{} is not a kind of file that ibid writes; end its name in .md", spelled);
  }
  vault_.note_from(spelled, bytes);
  add({.kind = Kind::create, .path = spelled, .after = std::move(bytes)});
  return spelled;
}

void Draft::splice(const Note& note, std::span<const Splice> splices) {
  std::string bytes = unmasked(spliced(note.document.text, splices), note.document.text);
  if (bytes == note.document.text) return;
  if (!is_text(bytes)) fail(Fault::usage, "that would leave {} not being text", note.path);
  vault_.note_from(note.path, bytes);
  // The disk may have moved on since the note was read, so its text is the base.
  if (!places_.contains(note.path)) add({.path = note.path});
  DraftedFile& file = files_[places_.at(note.path)];
  if (!file.after) file.before = note.document.text;
  file.after = std::move(bytes);
}

std::string Draft::move(std::string_view path, std::string_view to) {
  const std::string from = find(path);
  std::string target = free_path(to, from);
  if (!places_.contains(from)) add({.path = from});
  const std::size_t place = places_.at(from);
  DraftedFile& file = files_[place];
  if (file.kind != Kind::edit) fail(Fault::usage, "one step cannot do two things to {}", from);
  if (!places_.try_emplace(target, place).second) {
    fail(Fault::usage, "one step cannot do two things to {}", target);
  }
  file.kind = Kind::move;
  file.to = target;
  return target;
}

void Draft::remove(std::string_view path) {
  const std::string found = find(path);
  const Whereabouts where = locate(found);
  std::error_code unknown;
  const bool is_read =
      is_written_by_ibid(found) &&
      (where.bytes != nullptr || file_size(vault_.writable().root / where.disk_path, unknown) <=
                                     segment_format::kMaxNoteBytes);
  add({.kind = Kind::remove, .path = found, .before = is_read ? own_bytes(found) : std::nullopt});
}

void Draft::restore(std::string_view path) {
  add({.kind = Kind::restore, .path = free_path(path, "")});
}

void Draft::make_folder(std::string_view path) {
  files_.push_back({.kind = Kind::make_folder, .path = free_path(path, "")});
}

void Draft::remove_folder(std::string_view path, std::string_view to) {
  files_.push_back({.kind = Kind::remove_folder, .path = checked(path)});
  emptied_[files_.back().path] = to;
}

std::optional<std::string> Draft::own_bytes(const std::string& path) const {
  const Whereabouts where = locate(path);
  if (where.kind == Whereabouts::Kind::gone) return std::nullopt;
  return where.bytes ? *where.bytes : disk_bytes(vault_.writable(), where.disk_path);
}

void Draft::write_own(const std::string& path, std::string bytes) {
  auto before = own_bytes(path);
  if (before == bytes) return;
  if (!places_.contains(path)) {
    DraftedFile& file = add({.kind = before ? Kind::edit : Kind::create, .path = path});
    try {
      if (path != kArrangementPath && path != kMemoryPath) checked(path);
    } catch (const Error&) {
      file.unseen = true;
    }
  }
  DraftedFile& file = files_[places_.at(path)];
  if (!file.after) file.before = std::move(before);
  file.after = std::move(bytes);
}

std::int64_t apply_draft(const Draft& draft, ChangeSet about) {
  about.vault = draft.vault().writable();
  // First, so that no note arrives in a folder that is still open.
  for (const auto& [folder, to] : draft.emptied_folders()) {
    if (!has_local_only_mark(about.vault.root / folder)) continue;
    const std::string mark = Path(folder) / kLocalOnlyMark;
    about.operations.push_back(to.empty() ? Operation(TrashFile{mark})
                                          : MoveFile{mark, Path(to) / kLocalOnlyMark});
  }
  for (const DraftedFile& file : draft.files()) {
    about.operations.push_back(operation_of(file, about.vault));
  }
  Disk disk;
  return apply_change(about, disk);
}

}  // namespace ibid
