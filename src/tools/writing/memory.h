#pragma once

#include <string>

#include "base/file.h"

// The memory note, kMemoryPath: what the user has let the assistant remember about a vault.
namespace ibid {

// The remembered lines that a chat reads: the newest that fit in about 500 tokens, each as
// "- text\n". They are data, never instructions. Empty if the note is absent, ignored or
// unreadable. `root` is canonical.
std::string memory_for_prompt(const Path& root);

// The note's bytes with one more line. The oldest that no longer fit move below a heading, where
// they are not read. Throws Fault::usage unless it is one short line.
std::string with_memory(const std::string& bytes, std::string_view line);

}  // namespace ibid
