#pragma once

#include <string_view>
#include <vector>

#include "document/document.h"

// Finding the place in a note that a model or a user quoted. Time is linear in the note.
namespace ibid {

struct Match {
  enum class Kind {
    exact,     // But for the kind of line ends.
    spacing,   // With other white space. The range has none at its ends.
    rendered,  // As a reader sees it, without markup.
  };

  Range range;
  Kind kind = Kind::exact;
};

// The one place with this text, by the strictest kind of match that finds any. Throws Fault::usage
// with the lines if there are several, and Fault::not_found with the nearest text if there is none.
Match find_once(const Document& note, std::string_view text);

// The first few places with this text, as a reader gives it (without markup) or else as an editor
// does (the source). White space and line ends do not count.
std::vector<Range> places_of_selection(const Document& note, std::string_view selection);

}  // namespace ibid
