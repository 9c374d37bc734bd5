#pragma once

#include "edits/sections.h"

namespace ibid {

// A section that leaves its note, and the footnotes and link definitions that each side needs.
struct PartedSection {
  // The section with the definitions that it uses, as a note at the path that it came from. Labels
  // that mean something else where it goes are renamed.
  Document leaving;
  // For the note that it leaves, which keeps the definitions that its other text uses.
  Splices removal;
};

PartedSection section_parted(const Document& note, const Section& section,
                             const Document& destination);

}  // namespace ibid
