#pragma once

#include <vector>

#include "edits/links.h"

// What a saved answer records of its sources, in its front matter.
namespace ibid {

struct RecordedPassage {
  Range range;
  std::string source;  // Empty if it is not of this vault.
};

// In order. None for any other note, or if its front matter cannot be read.
std::vector<RecordedPassage> recorded_passages(const Document& note);

// Has the paths of its own vault that a saved answer records follow the moves. None for any other
// note, or if its front matter would then not read back as meant.
std::vector<Splice> recorded_paths_moved(const Document& note, const Moves& moves);

}  // namespace ibid
