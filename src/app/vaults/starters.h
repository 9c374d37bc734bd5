#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/vaults/open_vault.h"
#include "retrieval/names.h"

// What an empty chat offers. It is worked out from the notes, with no model.
namespace ibid {

struct SavedPrompt {
  std::string name;
  std::string path;
  std::string text;
};

struct Starters {
  std::vector<std::string> questions;
  std::vector<SavedPrompt> prompts;    // The notes in Prompts/, by name.
  std::optional<std::string> random;   // The path of any note.
  std::vector<NoteEntry> on_this_day;  // Dated today in an earlier year, latest first.
};

// With a `path`, the questions are about that note.
Starters find_starters(OpenVault& vault, const NoteNames& names,
                       const std::optional<std::string>& path, Date day);

}  // namespace ibid
