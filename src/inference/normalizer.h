#pragma once

#include <string>
#include <string_view>

#include "inference/vocabulary.h"

namespace ibid {

// The text as the vocabulary's pieces spell it: valid UTF-8, with a plain space wherever one word
// ends and another begins.
std::string normalize(std::string_view text, const Vocabulary& vocabulary);

}  // namespace ibid
