#pragma once

#include <stop_token>
#include <string_view>
#include <vector>

#include "document/extract.h"
#include "document/pdf/page.h"

namespace ibid {

// Where some of a PDF's text stands.
struct Place {
  Range range;
  std::uint32_t page = 0;  // From 1.
  Box box;                 // In fractions of the page.
  std::uint32_t line = 0;  // The same for the words of one line.
};

struct PdfText {
  Extract extract;
  std::vector<Place> words;  // In the order of the text.

  // One for each line that the range has words on.
  std::vector<Place> places_of(Range range) const;
};

// With the text of its scanned pages, if they have been made searchable. The same bytes give the
// same text. Throws as extract_from() does.
PdfText read_pdf(std::string_view file, const std::stop_token& stop);

}  // namespace ibid
