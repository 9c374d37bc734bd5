#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "document/document.h"

// The front matter of an answer that was saved as a note. Users keep these files, so later releases
// must read all that this one writes.
namespace ibid {

// A vault is named by its folder, except the note's own, so that the note can travel with it.
inline constexpr std::string_view kOwnVault = ".";

struct VaultPath {
  std::string vault{kOwnVault};  // Empty for a file that was attached to the question.
  std::string path;

  bool operator==(const VaultPath&) const = default;
};

struct Citation {
  int number = 0;
  VaultPath source;
  std::string hash;
  Range range;
  std::uint32_t line = 0;  // The first, from 1; 0 if it is not known.
  std::string passage;
  // It did not stand alone even when it was cited, like a selection of a few words, so it need not.
  bool fragment = false;
  std::uint32_t page = 0;  // From 1, in a PDF.

  bool operator==(const Citation&) const = default;
};

struct SavedAnswer {
  std::string question;
  std::chrono::sys_seconds asked;
  std::string model;  // Empty if the answer is only quotes.

  // The scope.
  std::vector<std::string> vaults;
  std::string folder;
  std::vector<VaultPath> notes;
  std::optional<VaultPath> file;  // The note that it was about.

  std::vector<Citation> citations;

  bool operator==(const SavedAnswer&) const = default;
};

// With both fences and a last line end.
std::string front_matter_of(const SavedAnswer& answer);

// Takes any YAML with the same meaning. Throws Fault::damaged, saying what is wrong with it.
SavedAnswer read_saved_answer(const Document& note);

}  // namespace ibid
