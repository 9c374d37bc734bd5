#pragma once

#include <vector>

#include "document/document.h"

namespace ibid {

// "Dr." and "e.g." end no sentence.
bool ends_in_abbreviation(std::string_view text);

// Appends the sentences in `part` of a block, or the runs of lines if the block is code.
void split_block(const Document& document, const Block& block, Range part,
                 std::vector<Range>& units);

}  // namespace ibid
