#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "edits/links.h"
#include "tools/draft.h"

namespace ibid {

// The pins, icons and order of a vault's tree. What is said of a deleted file stays, for when it
// is restored.
struct Arrangement {
  std::set<std::string> pins;
  std::map<std::string, std::string> icons;
  // By folder, "" for the top: the names that come first in it.
  std::map<std::string, std::vector<std::string>> orders;
  std::map<std::string, std::string> queries;  // Pinned to the sidebar, each with its title.
  std::vector<std::string> unknown_lines;      // Of another version, and kept as they are.
};

// The text has one fact a line, in a fixed order, so that changes to it merge like those to a note.
Arrangement arrangement_from(std::string_view text);
std::string text_of(const Arrangement& arrangement);

// Each drafts a change, and returns its summary.
std::string draft_pin(Draft& draft, std::string_view name, bool pinned);
// With no title, it is unpinned.
std::string draft_query_pin(Draft& draft, const std::string& query,
                            std::optional<std::string> title);
// An empty icon removes it.
std::string draft_icon(Draft& draft, std::string_view folder, std::string_view icon);
// No names brings back the order by name.
std::string draft_order(Draft& draft, std::string_view folder, std::span<const std::string> names);

void follow_moves(Draft& draft, const Moves& moves);

}  // namespace ibid
