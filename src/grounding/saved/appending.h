#pragma once

#include <string>
#include <string_view>

#include "vault/splice.h"

// Adding Markdown at the end of a note, in the note's own line ends and with none of its bytes
// changed. `markdown` has LF line ends, and ends in one.
namespace ibid {

// After a blank line, and after closing a code block or comment that the note leaves open.
Splice appended_to_markdown(std::string_view note, std::string_view markdown);

// As HTML, at the end of the page's body.
Splice appended_to_html(std::string_view page, std::string_view markdown);

}  // namespace ibid
