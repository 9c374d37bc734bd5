#include "vault/exclusions.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"
#include "document/readable.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kSecrets = "may hold secrets";

// As Syncthing, Dropbox, Nextcloud, Obsidian Sync, ownCloud and Seafile name them.
bool is_sync_conflict(std::string_view name) {
  constexpr std::array<std::string_view, 4> kMarks = {".sync-conflict-", "conflicted copy",
                                                      "_conflict-20", "(sfconflict "};
  return name.contains("conflict") &&
         std::ranges::any_of(kMarks, [&](std::string_view mark) { return name.contains(mark); });
}

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::contains(split(list, ' '), word);
}

// "aws-credentials (1).json" and "api keys.txt" hold some; "secret santa.txt", "design-tokens.json"
// and "password_reset.py" do not.
bool names_secrets(std::string_view name) {
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  const std::string_view stem = name.substr(0, dot);
  const std::string_view ending = name.substr(dot);
  if (ending == ".env" || is_among(stem, "secrets credentials passwords")) return true;
  const bool is_printout = ending == ".pdf" || ending == ".docx";
  if (!is_printout &&
      !is_among(ending, ".json .yaml .yml .toml .ini .cfg .conf .properties .xml .txt .csv .tsv")) {
    return false;
  }
  std::string letters(stem);
  std::erase_if(letters, std::not_fn(is_lower));
  const auto has_any = [&](std::string_view marks) {
    return std::ranges::any_of(split(marks, ' '),
                               [&](std::string_view mark) { return letters.contains(mark); });
  };
  if (has_any("recoverycodes backupcodes passwordemergencykit mypasswords")) return true;
  // A paper may well be about passwords or credentials.
  if (is_printout) return false;
  if (is_among(stem, "key keys token tokens env")) return true;
  return stem.contains("secrets") || letters.ends_with("secret") || letters.ends_with("password") ||
         has_any(
             "credential passwords clientsecret secretkey apikey apitoken accesskey accesstoken "
             "authtoken privatekey serviceaccount kubeconfig keystore");
}

// Browsers and password managers export under any name: "logins.csv", "export_2026.csv".
bool has_password_column(const Document& table) {
  const auto first = std::ranges::find_if(table.blocks, [](const Block& block) {
    return block.kind == BlockKind::table_header || block.kind == BlockKind::table_row;
  });
  if (first == table.blocks.end() || first->kind != BlockKind::table_header) return false;
  std::string header = fold(readable_text(table, first->range));
  std::erase_if(header, [](char c) { return c != '|' && !is_lower(c); });
  return std::ranges::any_of(split(header, '|'), [](std::string_view name) {
    return is_among(name,
                    "password loginpassword passphrase secretaccesskey passwort kennwort "
                    "motdepasse contrasena senha");
  });
}

}  // namespace

bool is_memory_note(std::string_view path) {
  return std::ranges::equal(file_name(path), kMemoryPath, {}, to_lower, to_lower);
}

std::optional<std::string_view> excluded_by_name(std::string_view name, Format format) {
  const std::string lower = ascii_lower(name);
  if (is_sync_conflict(lower)) return "sync conflict copy";
  if (format == Format::docx && name.starts_with("~$")) return "Word's lock file";
  if (format != Format::markdown && names_secrets(lower)) return kSecrets;
  return std::nullopt;
}

std::optional<std::string_view> excluded_by_content(const Document& document) {
  if (document.drawing) return "drawing data";
  if (document.format == Format::csv && has_password_column(document)) return kSecrets;
  const std::string_view text = document.text;
  const bool is_prose = document.format == Format::markdown || document.format == Format::html ||
                        document.format == Format::pdf || document.format == Format::docx;
  if (!is_prose && text.contains("-----END ") &&
      (text.contains("PRIVATE KEY-----") || text.contains("PRIVATE KEY BLOCK-----"))) {
    return kSecrets;
  }
  return std::nullopt;
}

}  // namespace ibid
