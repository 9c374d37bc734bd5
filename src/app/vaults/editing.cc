#include "app/vaults/editing.h"

#include "app/vaults/writing.h"
#include "base/error.h"
#include "base/hash.h"

namespace ibid {
namespace {

std::shared_ptr<const Note> note_to_write(OpenVault& vault, const std::string& path,
                                          std::string_view bytes) {
  try {
    // A reader may take it for UTF-16, and the note could never be edited again.
    if (bytes.contains('\0')) fail(Fault::usage, "the text for {} has a NUL character", path);
    return vault.note_from(path, std::string(bytes));
  } catch (const Error& error) {
    fail(error.fault(), "{}; nothing was written", error.what());
  }
}

}  // namespace

std::shared_ptr<const Note> save_note(const Home& home, OpenVault& vault, const std::string& path,
                                      std::string_view text, std::string_view hash) {
  const std::optional<std::string> before = editable_bytes(vault, path);
  if (!before || content_hash(*before) != hash) {
    fail(Fault::conflict, "{} was {} by something else since it was opened", path,
         before ? "changed" : "removed");
  }
  const std::string after = in_manner_of(*before, text);
  auto note = note_to_write(vault, path, after);
  if (after != *before) {
    write_as_user(home, vault, "edit",
                  EditFile{path, std::string(hash), {splice_between(*before, after)}});
  }
  return note;
}

std::shared_ptr<const Note> create_note(const Home& home, OpenVault& vault, const std::string& path,
                                        std::string_view text) {
  auto note = note_to_write(vault, path, text);
  write_as_user(home, vault, "create", CreateFile{path, std::string(text)});
  return note;
}

void recover_changes(const Home& home, const OpenVault& vault) {
  Disk disk;
  settle_changes(writable(home, vault), disk);
}

}  // namespace ibid
