#pragma once

#include <string>

#include "retrieval/filters/facets.h"
#include "tools/tool.h"

// Which notes a call may see, and which it asks about.
namespace ibid {

inline constexpr Parameter kFolder{.name = "folder"};
inline constexpr Parameter kTag{.name = "tag"};
inline constexpr Parameter kProperty{"property", "name=value"};

// Whether a tool may name it: it is neither closed, ignored, hidden nor a file of secrets.
bool is_open_file(const Draft& draft, std::string_view path);
bool is_open_folder(const Draft& draft, const std::string& path);

struct NotesInReach {
  std::shared_ptr<const Snapshot> snapshot;
  NoteMask notes;         // None is closed.
  std::string folder;     // As the disk spells it; empty for the whole vault.
  bool filtered = false;  // By a tag or a property.
  std::string words;      // " in Projects, tagged #ops", or empty.
};

// Reads the arguments folder, tag and property, as far as they are given.
NotesInReach reach_of(const ToolContext& context, const Arguments& arguments);

// All of a note but a saved answer's front matter, which repeats passages of other notes that may
// have become ignored since.
Range shown_part(const Document& document);

Span span_in(const ToolContext& context, std::shared_ptr<const Note> note, Range range);

// No more than about `bytes` of the range, around the part that matters.
Range around(std::string_view text, Range range, Range part, std::uint32_t bytes);

}  // namespace ibid
