#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "index/snapshot.h"

namespace ibid {

// A place in a note as it was indexed: what a hit shows and a citation points at.
struct Span {
  std::string vault;
  std::shared_ptr<const Note> note;
  std::uint32_t passage = 0;  // Among the document's passages: the one in which the range starts.
  Range range;

  const Passage& context() const { return note->document.passages[passage]; }
  // The very bytes, and the same as a person would read them.
  std::string_view source() const { return note->document.slice(range); }
  std::string readable() const { return readable_text(note->document, range); }
  // "Title > Heading > Subheading".
  std::string trail() const;
  std::uint32_t line() const { return line_at(note->document, range.start); }
  // From 1; only in a PDF.
  std::optional<std::uint32_t> page() const;
};

Span span_at(std::string vault, std::shared_ptr<const Note> note, Range range);

// An excerpt with what makes it readable alone: title, headings, date, a table's header.
std::string source_text(const Span& excerpt);

// With the source under the name `source_key`.
Json to_json(const Span& span, const char* source_key);

}  // namespace ibid
