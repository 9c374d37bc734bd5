#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/vaults/open_vault.h"

namespace ibid {

struct NoteSearch {
  std::string text;
  std::string folder;
  std::size_t limit = 20;
  bool typing =
      false;  // By keyword, with the last word unfinished, and without waiting for a save.
};

struct ShownHit {
  Span snippet;
  float score = 0;
  // The words of the snippet's readable text that matched, in UTF-16 units.
  std::vector<std::pair<int, int>> marks;
};

struct ShownHits {
  std::vector<ShownHit> hits;  // Best first.
  std::vector<std::string> notices;
};

ShownHits search_notes(const Home& home, std::span<const std::shared_ptr<OpenVault>> vaults,
                       const NoteSearch& search, const std::stop_token& stop);

}  // namespace ibid
