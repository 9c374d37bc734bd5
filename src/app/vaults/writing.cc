#include "app/vaults/writing.h"

#include "base/error.h"
#include "document/extract.h"
#include "document/scanning.h"
#include "vault/paths.h"
#include "vault/trash_can.h"

namespace ibid {
namespace {

void require_note(std::string_view path) {
  if (!format_of(path) || is_extracted(path))
    fail(Fault::usage, "{} is not a kind of file that ibid edits", path);
}

}  // namespace

WritableVault writable(const Home& home, const OpenVault& vault) {
  return writable(home, VaultRecord{vault.id(), vault.root()});
}

WritableVault writable(const Home& home, const VaultRecord& vault) {
  // A home of its own replaces every folder outside the vault, the trash included.
  const bool is_usual = !environment("IBID_HOME") && home.data == Home::from_environment().data;
  return {vault.root, home.data / "changes" / vault.id,
          is_usual ? users_home_trash() : home.data / "Trash", is_usual};
}

std::optional<std::string> editable_bytes(const OpenVault& vault, const std::string& path) {
  require_note(path);
  const Path file = checked_path(vault.root(), path);
  if (!is_present(file)) return std::nullopt;
  std::string bytes = read_file(file, segment_format::kMaxNoteBytes);
  if (!is_utf8(bytes) || bytes.contains('\0')) {
    fail(Fault::usage, "{} is not UTF-8 text, so ibid leaves it alone; convert it first", path);
  }
  return bytes;
}

std::string write_as_user(const Home& home, const OpenVault& vault, std::string action,
                          std::variant<CreateFile, EditFile> operation) {
  std::visit([](const auto& one) { require_note(one.path); }, operation);
  Disk disk;
  Operation one = std::visit([](auto& kind) -> Operation { return std::move(kind); }, operation);
  return std::to_string(
      apply_change({writable(home, vault), kUser, std::move(action), {std::move(one)}}, disk));
}

}  // namespace ibid
