#pragma once

#include "edits/text_edits.h"

namespace ibid {

// In Markdown, ranges are whole lines, with the blank ones that follow. In a page, whole elements.
struct Section {
  const Block* heading = nullptr;
  Range range;                // With the heading, and the sections below it.
  std::uint32_t own_end = 0;  // Where the first of those starts, or else the end.
};

// By the heading's words, whatever their case, with or without "#". "Plan > Risks" picks one of
// several. Throws Fault::not_found, listing the headings, or Fault::usage if several fit.
Section find_section(const Document& note, std::string_view heading);
bool has_section(const Document& note, std::string_view heading);

// Moves a section before the heading `before`, or to the end if that is empty.
Splices section_moved(const Document& note, std::string_view heading, std::string_view before);

// Its text, without the indentation that it has in an outline.
std::string section_text(const Document& note, const Section& section);

// The two halves of a move to another note of the same format.
Splice section_removed(const Document& note, const Section& section);
Splice section_inserted(const Document& note, std::string_view text, std::string_view before);

}  // namespace ibid
