#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibid {

// Markdown that reads as exactly this text, also in a table's cell or a link's label. Only what
// could be taken for syntax is escaped, so that quotes stay readable. Addresses stay links.
std::string markdown_text(std::string_view text);

// The `(address)` that follows a link's label.
std::string markdown_address(std::string_view address);

// A table whose first row is its header. The cells are Markdown on one line.
std::string markdown_table(const std::vector<std::vector<std::string>>& rows);

// "12" as "¹²" and "-3" as "⁻³", for a power or a footnote's mark, which must not read as more
// digits of the number before it. Nothing for other text.
std::optional<std::string> raised_number(std::string_view text);

}  // namespace ibid
