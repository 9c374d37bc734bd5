#pragma once

#include <string>
#include <vector>

#include "insight/briefs/briefing.h"
#include "insight/facts/contradictions.h"
#include "insight/graph/related.h"

// What is worth knowing as a note is opened, found with no model. See docs/briefings.md.
namespace ibid {

struct Chip {
  enum class Kind { folders, changed, due, disagrees, tasks, related };

  Kind kind;
  std::string label;
  std::vector<BriefLine> lines;  // Of `folders`, each lead is a folder's path.
  // A dismissal holds for as long as this stays the same.
  std::string key;
  std::string path;                   // Of the related note.
  std::optional<std::string> before;  // The text that `changed` compares with.
};
std::string_view name_of(Chip::Kind kind);

struct ChipGrounds {
  std::shared_ptr<const Note> note;
  std::vector<Contradiction> contradictions;
  std::vector<RelatedNote> related;
  std::string inbox;                   // The note that takes captures.
  std::vector<std::string> not_homes;  // Folders that are filled by other means.
};

// In the order of Kind, without those that were dismissed.
std::vector<Chip> chips_for(const BriefedVault& vault, const ChipGrounds& grounds);

// Whether it lies in a folder where notes wait to be filed.
bool is_captured(std::string_view path, std::string_view inbox);

}  // namespace ibid
