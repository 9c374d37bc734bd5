#include "app/changes/versions.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "app/vaults/writing.h"
#include "base/hash.h"
#include "base/text.h"
#include "document/extract.h"
#include "document/pdf/transcripts.h"
#include "document/scanning.h"
#include "insight/store.h"
#include "store/sent_log.h"
#include "tools/preview.h"
#include "tools/reading/times.h"
#include "vault/merge.h"
#include "vault/paths.h"

namespace ibid {
namespace {

constexpr std::size_t kDiffLines = 2'000;

WritableVault writable(OpenVault& vault) { return writable(vault.app().home(), vault); }

Versions pruned_versions(OpenVault& vault) {
  Versions versions(writable(vault).data);
  versions.prune(vault.settings().number(setting::kKeepVersions));
  return versions;
}

std::optional<std::string> bytes_now(const OpenVault& vault, const std::string& path) {
  const Path file = checked_path(vault.root(), path);
  if (!is_present(file)) return std::nullopt;
  return read_file(file, segment_format::kMaxNoteBytes);
}

std::string as_text(std::string_view path, std::string bytes) {
  if (is_utf8(bytes) && !bytes.contains('\0')) return bytes;
  return read_document(path, std::move(bytes), {}).text;
}

void purge_in(OpenVault& vault, const std::string& path, const Monitor& monitor, Purged& purged) {
  // First, or what indexing has yet to see would become a version afterwards.
  vault.index().refresh(monitor);
  const WritableVault place = writable(vault);
  Versions versions(place.data);
  std::vector<std::string> hashes = versions.hashes_of(path);
  if (is_extracted(path) && purged.in_vault) {
    hashes.push_back(content_hash(MappedFile(vault.root() / path).bytes()));
  }
  for (const std::string& hash : hashes) purged.scan = forget_transcript(hash) || purged.scan;
  vault.index().drop_dead(monitor);
  // A label or a summary does not say which notes it came from, so all go.
  InsightStore::discard_all(vault.index().folder());
  vault.cache().clear();

  std::vector<std::string> paths = versions.former_paths(path);
  std::erase_if(paths, [&](const std::string& old) { return is_present(vault.root() / old); });
  // Last, since its row names the others, which a second try will need if this one fails.
  paths.push_back(path);
  for (const std::string& one : paths) {
    Forgotten forgotten = forget_in_journal(place, one);
    purged.changes += forgotten.changes;
    purged.in_trash.append_range(std::move(forgotten.in_trash));
    purged.turns += vault.app().conversations().forget_note({vault.id(), one});
    purged.sent += erase_sent_of(vault.app().home(), one);
    purged.versions += versions.purge(one);
  }
}

}  // namespace

std::vector<Version> list_versions(OpenVault& vault, const std::string& path,
                                   const Monitor& monitor) {
  vault.freshen(monitor);
  return pruned_versions(vault).of(path);
}

std::vector<Version> list_deleted(OpenVault& vault, const Monitor& monitor) {
  vault.freshen(monitor);
  std::vector<Version> versions = pruned_versions(vault).deleted();
  std::erase_if(versions, [&](const Version& one) { return is_present(vault.root() / one.path); });
  return versions;
}

Json to_json(std::span<const Version> versions) {
  Json list = Json::array();
  for (const Version& version : versions) {
    list.push_back({{"id", std::to_string(version.id)},
                    {"path", version.path},
                    {"until", version.until},
                    {"by", version.by},
                    {"deleted", version.deleted},
                    {"fate", fate_of(version)},
                    {"size", version.size}});
  }
  return list;
}

std::int64_t version_id(std::string_view text) {
  std::int64_t id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (error != std::errc() || end != text.data() + text.size()) {
    fail(Fault::usage, "\"{}\" is not the number of a version", text);
  }
  return id;
}

std::string version_bytes(OpenVault& vault, const std::string& path, std::int64_t id) {
  return pruned_versions(vault).bytes(path, id);
}

Json compare_version(OpenVault& vault, const std::string& path, std::int64_t id) {
  const auto now = bytes_now(vault, path);
  std::size_t room = kDiffLines;
  return {{"hash", now ? content_hash(*now) : ""},
          {"diff", line_diff(as_text(path, now.value_or("")),
                             as_text(path, version_bytes(vault, path, id)), room)}};
}

std::optional<std::string> restore_version(OpenVault& vault, const std::string& path,
                                           std::int64_t id,
                                           const std::optional<std::string>& hash) {
  const auto now = bytes_now(vault, path);
  const std::string hash_now = now ? content_hash(*now) : "";
  if (hash && hash != hash_now) {
    fail(Fault::conflict, "{} has changed since it was compared; nothing was written", path);
  }
  std::string bytes = version_bytes(vault, path, id);
  if (now == bytes) return std::nullopt;
  const Home& home = vault.app().home();
  if (!now) return write_as_user(home, vault, "restore", CreateFile{path, std::move(bytes)});
  return write_as_user(home, vault, "restore",
                       EditFile{path, hash_now, splices_between(*now, bytes)});
}

Purged purge_note(OpenVault& vault, const std::string& path, const Monitor& monitor) {
  if (std::ranges::any_of(split(path, '/'),
                          [](std::string_view name) {
                            return name.empty() || name.starts_with('.') || name.contains('\0');
                          }) ||
      !format_of(path)) {
    fail(Fault::usage, "{} is not the path of a note in the vault", path);
  }
  const Path file = vault.root() / path;
  std::error_code missing;
  Purged purged{.in_vault = is_regular_file(file, missing)};
  purge_in(vault, path, monitor, purged);
  for (const VaultRecord& record : vault.app().store().vaults()) {
    if (record.id == vault.id() || !file.native().starts_with((record.root / "").native()) ||
        !is_directory(record.root, missing)) {
      continue;
    }
    OpenVault other(vault.app(), record.root);
    purge_in(other, file.lexically_relative(record.root), monitor, purged);
  }
  return purged;
}

std::string summary_of(const Purged& purged) {
  std::vector<std::string> parts;
  if (purged.versions > 0) parts.push_back(count_of(purged.versions, "version"));
  if (purged.changes > 0) parts.push_back(count_of(purged.changes, "undoable change"));
  if (purged.turns > 0) parts.push_back("its text in " + count_of(purged.turns, "chat turn"));
  if (purged.sent > 0) parts.push_back("the logged text of " + count_of(purged.sent, "request"));
  if (purged.scan) parts.emplace_back("its scanned text");
  std::string text = parts.empty() ? "No version, change or conversation held it."
                                   : formatted("Forgot {}.", join(parts, ", "));
  if (purged.in_vault) text += " The note itself is still in the vault.";
  if (!purged.in_trash.empty()) text += " A copy is still in the system's trash.";
  return text;
}

}  // namespace ibid
