#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/catalog.h"

namespace ibid {

// The names of a vault's notes and attachments at one moment. Immutable.
class NoteNames {
 public:
  struct Match {
    const NoteEntry* note;
    int score;
  };

  // The files that were skipped can be linked to, but are not found by name.
  NoteNames(std::vector<NoteEntry> notes, const std::vector<Skipped>& others,
            const Conventions& conventions);

  std::span<const NoteEntry> notes() const { return std::span(files_).first(note_count_); }

  // The notes whose name, title, alias or path has every word, whole or as letters in order. Best
  // first; among equals, and with no words, the latest written.
  std::vector<Match> find(std::string_view typed, std::size_t limit) const;

  // The file that a link in the note `from` leads to, or null. Tried in turn: a path from that
  // note, a path from the vault, the nearest file whose path ends so, the end of a site's address,
  // an alias. Case, Unicode form and a note's extension need not match; a folder means its index.
  const NoteEntry* resolve(std::string_view from, std::string_view target) const;

  // The file's path, and the other names that lead to it.
  std::vector<std::string> link_names(std::string_view path) const;

 private:
  // Files by the hash of a text.
  using Lookup = std::vector<std::pair<std::uint64_t, std::uint32_t>>;
  struct Folded {
    std::string stem;
    std::string names;  // The file's name, its title and its aliases, each between line ends.
    std::uint64_t letters = 0;
  };

  void add(std::uint32_t file);
  std::vector<std::string> other_names(const NoteEntry& file) const;
  const NoteEntry* at_route(std::string_view path) const;
  const NoteEntry* by_ending(std::string_view from, std::string_view target) const;

  std::vector<NoteEntry> files_;
  std::size_t note_count_;
  bool logseq_;
  std::vector<Folded> folded_;
  Lookup routes_;   // Stems, and the folders that they stand for.
  Lookup endings_;  // The last name of each route.
  Lookup aliases_;
};

}  // namespace ibid
