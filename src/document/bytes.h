#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace ibid {

// Sets the document's text from a file's bytes. Throws Fault::damaged if they are not text.
void decode(std::string bytes, Document& document);

// The runs of Base64: those of `data:` addresses, and any other that is too long to be a word.
std::vector<Markup> find_encoded_data(std::string_view text);

}  // namespace ibid
