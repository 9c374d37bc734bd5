#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace ibid {

// What is known about the text, and how it may link.
struct InertRules {
  // Whether a source says this very thing: an address, or a word such as "items[1]".
  std::function<bool(std::string_view)> is_quoted;
  // The Markdown for a citation marker.
  std::function<std::string(int number, bool in_table)> marker;
  // The Markdown for a link to a note, or nothing if it is to be plain text.
  std::function<std::optional<std::string>(std::string_view target, std::string_view label,
                                           bool in_table)>
      note_link;
};

// A model's Markdown, made fit for a note that other programs will show: raw HTML and images become
// text, no code block is one that runs or fetches, and links stay only as the rules allow. Code and
// formulas are as they were. Line ends are LF, with none at the end.
std::string inert_markdown(std::string_view text, const InertRules& rules);

}  // namespace ibid
