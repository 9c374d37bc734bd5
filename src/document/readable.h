#pragma once

#include <string>
#include <vector>

#include "document/document.h"

namespace ibid {

// Appends what a reader sees in `part` of a block. `sources`, if given, gets for each appended
// byte the bytes that it stands for.
void render(const Document& document, const Block& block, Range part, std::string& text,
            std::vector<Range>* sources = nullptr);

// On one line, and cut short if it is too long to be a name.
std::string heading_text(const Document& document, const Block& heading);

}  // namespace ibid
