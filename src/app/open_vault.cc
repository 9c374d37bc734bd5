#include "app/open_vault.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "vault/exclusions.h"
#include "vault/paths.h"

namespace ibid {

OpenVault::OpenVault(App& app, const Path& root)
    : app_(app),
      record_(app.store().register_vault(root)),
      index_(root, app.index_folder(record_)) {}

std::shared_ptr<const Note> OpenVault::read_note(std::string_view path) {
  const Path file = checked_path(root(), path);
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) {
    fail(Fault::not_found, "there is no note {}", path);
  }
  if (!format_of(path)) fail(Fault::usage, "{} is not a kind of file that ibid reads", path);
  return note_from(path, read_file(file, segment_format::kMaxNoteBytes));
}

std::shared_ptr<const Note> OpenVault::note_from(std::string_view path, std::string bytes) {
  if (bytes.size() > segment_format::kMaxNoteBytes) {
    fail(Fault::limit, "cannot use {}: it is larger than {}", path,
         size_text(segment_format::kMaxNoteBytes));
  }
  auto note = std::make_shared<Note>(std::string(path), content_hash(bytes));
  const auto snapshot = index_.snapshot();
  try {
    note->document = read_document(path, std::move(bytes), snapshot->conventions());
  } catch (const Error& error) {
    fail(Fault::usage, "cannot read {}: {}", path, error.what());
  }
  if (const auto reason = excluded_by_content(note->document)) {
    fail(Fault::usage, "cannot use {}: {}", path, *reason);
  }
  return note;
}

}  // namespace ibid
