#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "document/dates/dates.h"

namespace ibid {

struct DailyNotes {
  std::string folder;
  std::string format = "YYYY-MM-DD";  // In Moment.js tokens. A slash starts a subfolder.
  std::string template_path;
};

// What the settings of Obsidian, Logseq and Foam say about a vault. Paths are relative to the vault
// and have no slash at either end; an empty folder is the vault itself. Safe to read on many
// threads at once.
struct Conventions {
  enum class LinkStyle { wiki, markdown };
  enum class LinkPath { shortest, relative, absolute };

  DailyNotes daily;
  std::vector<std::string> templates;  // Folders and single files.
  std::string attachment_folder;       // A leading "." stands for the folder of the note.
  LinkStyle link_style = LinkStyle::wiki;
  LinkPath link_path = LinkPath::shortest;
  bool logseq = false;
  std::vector<std::string> hidden_in_logseq;                   // Folders and single files.
  std::vector<std::function<bool(std::string_view)>> filters;  // Obsidian's excluded files.

  // Why this file is not a note, such as "template". The text lives as long as the program.
  std::optional<std::string_view> excludes(std::string_view path) const;

  // The day of a daily note, by the vault's format or one of the usual ones.
  std::optional<Date> day_of(std::string_view path) const;

  // Changes only with the settings that change what read_document() gives.
  std::uint64_t fingerprint() const;
};

// Never throws: a settings file that is missing or broken leaves its defaults.
Conventions read_conventions(const Path& vault_root);

}  // namespace ibid
