#include "app/vaults/open_vault.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/pdf/transcripts.h"
#include "insight/topics/note_vectors.h"
#include "retrieval/names.h"
#include "vault/exclusions.h"
#include "vault/paths.h"

namespace ibid {
namespace {

// Null unless the index has what these bytes read as.
std::shared_ptr<const Note> as_indexed(Index& index, std::string_view path, std::string_view file) {
  const auto snapshot = index.snapshot();
  const auto number = snapshot->find(path);
  if (!number) return nullptr;
  auto note = snapshot->read(*number);
  const bool outdated = note->hash != content_hash(file) ||
                        (!note->document.scanned_pages.empty() && transcript_of(file));
  return outdated ? nullptr : note;
}

std::shared_ptr<const Note> note_of(Index& index, std::string_view path, std::string bytes) {
  auto note = std::make_shared<Note>(std::string(path), content_hash(bytes));
  const auto snapshot = index.snapshot();
  try {
    if (is_extracted(path)) bytes = extract_from(path, bytes, {});
    note->document = read_document(path, std::move(bytes), snapshot->conventions());
  } catch (const Error& error) {
    fail(Fault::usage, "cannot read {}: {}", path, error.what());
  }
  if (const auto reason = excluded_by_content(note->document)) {
    fail(Fault::usage, "cannot use {}: {}", path, *reason);
  }
  return note;
}

}  // namespace

VersionKeeping version_keeping(App& app, const std::string& vault_id) {
  return {app.home().data / "changes" / vault_id, [&app, vault_id] {
            return Settings(app.store(), vault_id).number(setting::kKeepVersions);
          }};
}

OpenVault::OpenVault(App& app, const Path& root)
    : app_(app),
      record_(app.store().register_vault(root)),
      index_(root, app.index_folder(record_), version_keeping(app, record_.id)) {}

void OpenVault::watch() {
  if (!upkeep_) index_.watch();
}

std::shared_ptr<const NoteNames> OpenVault::names() {
  const std::scoped_lock lock(names_mutex_);
  if (const std::uint64_t now = index_.edition(); !names_ || names_edition_ != now) {
    names_.reset();
    names_ = std::make_shared<const NoteNames>(index_.entries(), index_.skipped(),
                                               index_.snapshot()->conventions());
    names_edition_ = now;
  }
  return names_;
}

std::shared_ptr<const NoteVectors> OpenVault::note_vectors() {
  if (!ai_is_on(settings())) return nullptr;
  // A store of its own, since a search must not wait for this.
  VectorStore store(index_.folder(), search_model().id);
  std::error_code missing;
  const auto size = std::filesystem::file_size(store.file(), missing);
  if (missing) return nullptr;
  const auto snapshot = index_.snapshot();
  // The cached value keeps its snapshot alive, so no other has that address.
  const auto stamp = hash64(
      formatted("{} {} {}", store.file().native(), size, static_cast<const void*>(snapshot.get())));
  auto vectors = cache_.get<NoteVectors>(stamp, [&] { return NoteVectors(snapshot, store); });
  return vectors->coverage().embedded > 0 ? vectors : nullptr;
}

std::shared_ptr<const Note> OpenVault::read_note(std::string_view path) {
  const Path file = checked_path(root(), path);
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) {
    fail(Fault::not_found, "there is no note {}", path);
  }
  if (!format_of(path)) fail(Fault::usage, "{} is not a kind of file that ibid reads", path);
  if (!is_extracted(path)) return note_from(path, read_file(file, segment_format::kMaxNoteBytes));

  // Its reader is slow and may hang, so the index's word is taken, also for a failure.
  std::string bytes = read_file(file, kMaxExtractedFileBytes);
  if (auto note = as_indexed(index_, path, bytes)) return note;
  freshen({});
  if (auto note = as_indexed(index_, path, bytes)) return note;
  for (const Skipped& skipped : index_.skipped()) {
    if (skipped.path == path) fail(Fault::usage, "cannot read {}: {}", path, skipped.reason);
  }
  return note_of(index_, path, std::move(bytes));
}

std::shared_ptr<const Note> OpenVault::note_from(std::string_view path, std::string bytes) {
  if (bytes.size() > segment_format::kMaxNoteBytes) {
    fail(Fault::limit, "cannot use {}: it is larger than {}", path,
         size_text(segment_format::kMaxNoteBytes));
  }
  if (is_extracted(path)) fail(Fault::usage, "{} is not a kind of file that ibid edits", path);
  return note_of(index_, path, std::move(bytes));
}

}  // namespace ibid
