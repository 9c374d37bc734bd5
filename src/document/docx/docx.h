#pragma once

#include <string>
#include <string_view>

namespace ibid {

// A Word document as Markdown, with its tracked changes accepted. Throws Error, whose message is
// the reason, for a file that is encrypted, damaged, in the old format or expands too far.
std::string docx_to_markdown(std::string_view bytes);

}  // namespace ibid
