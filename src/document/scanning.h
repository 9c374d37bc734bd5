#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "document/document.h"

// Small tools that the readers of all formats share.
namespace ibid {

using Offset = std::uint32_t;

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

// The lines of a range, without their ends, which may be LF, CRLF or CR.
class Lines {
 public:
  Lines(std::string_view text, Range range);
  std::optional<Range> next();

 private:
  std::string_view text_;
  Offset at_;
  bool has_returns_;
};

// Finds a text again and again from places that only move forward, in linear time overall.
class Lookahead {
 public:
  Lookahead(std::string_view text, std::string_view wanted) : text_(text), wanted_(wanted) {}
  // The size of the text if there is none.
  Offset from(Offset at);

 private:
  std::string_view text_;
  std::string_view wanted_;
  std::optional<Offset> found_;
};

// All of the text but its BOM.
Range whole(const Document& document);
// `part` points into the document's text.
Range range_of(const Document& document, std::string_view part);
Range trimmed(const Document& document, Range range);
Range intersection(Range a, Range b);

Markup shown_as(Range range, std::string_view shown);
// Adds the encoded data to the markup, and leaves that in order and without overlaps.
void settle_markup(Document& document);
// Adds the dates in a range that has no markup.
void add_dates(Document& document, Range range);

// Whether `word` is among words that are parted by single spaces.
bool is_one_of(std::string_view word, std::string_view words);
bool is_utf8(std::string_view bytes);
// The character at `at`, which moves past it.
char32_t next_character(std::string_view text, Offset& at);

// "a%20b" gives "a b". Text that would not decode to UTF-8 stays as it is.
std::string percent_decoded(std::string_view text);

std::string_view file_name(std::string_view path);
std::string_view without_extension(std::string_view path);

}  // namespace ibid
