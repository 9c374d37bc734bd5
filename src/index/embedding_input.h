#pragma once

#include <cstdint>
#include <string>

#include "document/document.h"

// What is embedded for a passage depends on the note's content and never on its path, so that a
// moved, renamed or copied note keeps its vectors.
namespace ibid {

std::string embedding_input(const Document& document, const Passage& passage);

// The same for two passages with the same input; 0 for one with nothing to embed.
std::uint64_t vector_key(const Document& document, const Passage& passage);

}  // namespace ibid
