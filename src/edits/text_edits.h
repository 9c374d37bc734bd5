#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"
#include "vault/splice.h"

// Which bytes make a change to a note's text. Nothing here touches the disk. New text may have any
// line ends, and gets the file's own. What cannot be done throws an Error that says what to do.
namespace ibid {

using Splices = std::vector<Splice>;

// Replaces the one place that has `old` (see find_once). Any format.
Splice replaced_once(const Document& note, std::string_view old, std::string_view replacement);

// Replaces what the user selected, in an editor or in a reader, with Markdown. Emphasis, links and
// elements that the selection cuts through stay whole.
Splice replaced_selection(const Document& note, std::string_view selection,
                          std::string_view markdown);

// Adds Markdown at the end of a Markdown, HTML or plain text note. List items join a list that ends
// there, and anything else starts a block. In a page, it becomes escaped HTML (see page_html).
Splice appended(const Document& note, std::string_view markdown);

// The same at the end of a heading's own text, before any heading below it. Throws Fault::not_found
// if there is no such heading (see find_section).
Splice appended_under(const Document& note, std::string_view heading, std::string_view markdown);

// The bytes of a new file: a whole page if its name ends in .html, and else the text with a last
// line end.
std::string new_note_bytes(std::string_view path, std::string_view content);

// The note as it would be read after the splices.
Document reread(const Document& note, std::span<const Splice> splices);

// The start of the line that holds this byte, which is after any BOM; its end; and the next's
// start.
std::uint32_t line_start(const Document& note, std::uint32_t at);
std::uint32_t line_end(const Document& note, std::uint32_t at);
std::uint32_t next_line(const Document& note, std::uint32_t at);

// Takes out the lines that the range touches. A file without a last line end stays without one.
Splice lines_removed(const Document& note, Range range);

// The blanks that start a block's first line.
std::string_view indentation_of(const Document& note, const Block& block);
// Indents each of the lines, which end in LF.
std::string indented(std::string_view lines, std::string_view indentation);

// What stands before the text of a block's further lines: its quote marks, and its indentation.
std::string continuation_of(const Document& note, const Block& block);

}  // namespace ibid
